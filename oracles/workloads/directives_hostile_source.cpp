#include "oracles/workloads/directives_grammar.hpp"

namespace lockstep::adapters {
namespace {

using namespace std::string_view_literals;
using Rules = std::vector<Grammar::Rule>;

Rules constants() {
  return {
      {'i',
       {{12, "1`0`2"},
        {3, "3`7`10`31`32`63`64`010`0b11`0XfF`1'000`0'7`0xA'b`0B1'0"},
        {1,
         "2147483648`4294967295`0xFFFFFFFF`4294967296`9223372036854775807`9223372036854775808`"
         "0x7FFFFFFFFFFFFFFF`0x8000000000000000`18446744073709551615`01777777777777777777777`"
         "0x00000000000000000001`18446744073709551616`0x10000000000000000"}}},
      // Suffixes.
      {'x', {{60, ""}, {5, "u"}, {1, "U`l`L`ll`LL`z`Z`uL`LLU`lu`uz`Zu`ull`wb`uWB"}}},
      // Character constants, and what they hold.
      {'q', {{8, "'@c'"}, {2, "L'@c'`u'@c'`U'@c'`'@c@c'"}, {1, "'@c@c@c@c'`u8'@c'`L'@c@c'"}}},
      {'c',
       {{4, R"(a`0`"`/`*` `\n`\0`\'`\\`\377`\x80`\x7f`\101)"},
        {1, R"(\a`\b`\e`\f`\r`\t`\v`\?`\"`\1234`\400`\x0041`\x100`\xffff`\x10000`\xffffffff`)"
            R"(\x100000000`\x`\8`\E`\q`\u00e9`é`abcde)"}}},
  };
}

Rules conditions() {
  return {
      {'e', {{13, "@t"}, {7, "@e@s@o@s@e"}, {2, "(@s@e)`@u@s@e"}, {1, "@e ? @e : @e"}}},
      {'t',
       {{40, "@i@x"},
        {12, "@n"},
        {6, "defined @n`defined@s(@s@n@s)`@q"},
        {2, "true`false`-1`__has_x(@j(a), @q)`(@i - @i@x)`@i / @n"},
        {1, "@j`(-9223372036854775807 - 1)`@n(1)`__has_include(<a/b.h>)"}}},
      {'o',
       {{6, "&&`||"},
        {3, "*`/`%`+`-`<<`>>`<`>`<=`>=`==`!=`&`^`|"},
        {1, " and ` or ` bitand ` bitor ` xor ` not_eq "}}},
      {'u', {{4, "!`-"}, {1, "+`~` not ` compl "}}},
      // Space between tokens.
      {'s', {{40, " "}, {12, ""}, {1, "\t`/**/` /* ) \n# */ `\\\n "}}},
      {'n',
       {{8, "A`B`C"},
        {3, "AB`E`F`M0`M1`T0`T2"},
        {1,
         "é`$x`R`u8`K7`K250`__has_x`__LINE__`_Pragma`__TIMESTAMP__`__TIME`"
         "A_NAME_THAT_IS_LONGER_THAN_ANY_VECTOR_AND_DIFFERS_ONLY_AT_ITS_VERY_END_1`"
         "A_NAME_THAT_IS_LONGER_THAN_ANY_VECTOR_AND_DIFFERS_ONLY_AT_ITS_VERY_END_2"}}},
      // What spoils a condition.
      {'j',
       {{1,
         "`(`)`?`:`=`1 2`1,2`1 ?: 2`1--1`1++`1 <=> 2`1->2`1<:2`1%:2`1 .* 2`...`::`1 <<= 2`##`\\ `"
         "09`0x`0b2`0x'1`1'u`1.0`.5`1e3`0xe+1`1lL`1wB`1uu`1ulu`1$`99999999999999999999x`"
         "''`L''`\"s\"`u8\"s\"`R\"(1)\"`defined`defined 1`defined(A`defined()`__has_x(1"}}},
      {'b',
       {{8, "@i@x"},
        {4, "@e`@n"},
        {2, "`@n + 1`(@n)`defined(@n)"},
        {1,
         "@j`(`)`@o`@u`defined`defined(`__has_x`__has_x(`@n ## 1`1 %:%: 2`1 // c`1 /* c`1\n2`"
         "1\\\n2`'a`\xEF\xBB\xBF`@w"}}},
      // Names that the rules treat specially.
      {'w', {{1, "true`false`and`or`not`compl`not_eq`xor`bitand`bitor"}}},
  };
}

Rules lines() {
  return {
      {'h', {{40, "#"}, {3, "  #`# `%:"}, {1, "\t\v\f#\0`\0 %: `/**/#/**/`/*\n*/ #`#/*\n*/"sv}}},
      {'I',
       {{10, "@hif @e@z"},
        {3, "@hifdef @n@z`@hifndef @n@z`@hif 0@z`@hif 1@z"},
        {1,
         "@hif(@e)@z`@hifdef @j@z`@hifndef @w@z`@hifdef defined@z`@hif @w @t@z`"
         "@hif defined(@w)@z`@hif @e@f@z"}}},
      {'B', {{4, "@helif @e@z"}, {1, "@helif 0@z`@helif 1@z`@helifdef @n@z`@helifndef @n x@z"}}},
      // The end of a line.
      {'z', {{30, "\n"}, {1, " \n`\n\n` // @f\n` /* @f */\n` /* \n#endif\n */\n"}}},
      {'l',
       {{12, "@p @p@p @p@z"},
        {4, "@hdefine X@i @e@z`@h@k @p@z`\n"},
        {2, "// @f@f\n`/* @f\n#if @f\n */@z`@r@z"},
        {1,
         "@hdefine @n @b@z`@hundef @n@z`@hdefine @n(x) \\\n #x@z`@h@z`@h@k@z`@h@p@z`"
         "@p #if 1@z`##if 1@z`%:%:if 1@z`/* \n */ @p /* \n */ #else@z`@hdefine Y @r@z`@f@f@f\n"}}},
      {'k',
       {{2, "include`pragma`error don't"},
        {1,
         "include_next`line`warning`ident`sccs`embed`import`12`1x`.5`define`undef`undef @w`"
         "define defined`If`if1`els`endif_`elifndefx`include_nex`if$`ifé`!`#`include <a/*b>*/"}}},
      // Pieces of code.
      {'p',
       {{6, "int`x`value_of(y)`= 0;`{`}`a / b`*p"},
        {2, R"(@i@x`@q`"text"`"/*"`"//"`"\""`"\\"`'"'`L"a")"},
        {1, R"(1'000`case'x'`0x1p-'a'`1.'e+'`1'é'`$1'a`.1'a`x.1'a`1e+R"("`1+R"()"
            R"x()"`xR"("`1R"("`u8R`%`/`\`don't`"open`"s"R"()")x"}}},
      // Raw strings, and what is nearly one.
      {'r',
       {{4, R"x(@P"(@y@y)"`@P"ab(@y@y@y)ab")x"},
        {1, R"x(@P""(@y)""`@P"0123456789abcdef(@y)0123456789abcde")0123456789abcdef"`)x"
            R"x(@P"0123456789abcdefg(@y"`@P"a b(@y"`@P"\(@y"`@P"é(@y"`@P"/*(@y)/*"`@P"a)(@y")x"}}},
      {'P', {{6, "R"}, {1, "LR`uR`UR`u8R`u\\\n8R\\\n`8R`LLR"}}},
      {'y', {{3, "\n#if 0\n`text"}, {1, ")`\"`)a\"`)ab`)abc\"`)\\\n\"`)ab\\\n\"`/*`*/`R\"x(`\\"}}},
      {'f',
       {{4, "@S"},
        {1,
         "#`%:`%`:`/`*`/*`*/`/*/`//`\"`'`\\`\\ `\\\\`\n`\r`\r\n` `\0`R`R\"(`)\"`R\"ab(`)ab\"`"
         "1`1'`e+`.`u8`(`)`\xEF\xBB\xBF`\xEF\xBB`\x80`\xFF`\x7F`?\?/"sv}}},
      {'S', {{8, "\\\n"}, {1, "\\\r\n`\\\r`\\ \n`\\\t\v\f \r\n`\\\n\\\n`\\\r\\\n"}}},
  };
}

}  // namespace

const Grammar& hostile_source() {
  static const Grammar grammar = [] {
    Rules all;
    for (const Rules& part : {constants(), conditions(), lines()}) {
      all.insert(all.end(), part.begin(), part.end());
    }
    return Grammar(all);
  }();
  return grammar;
}

}  // namespace lockstep::adapters
