// The weights give these figures of Debian 12's /usr/include to within a fifth. A kilobyte has 24
// lines and 3.2 directives, of which 58% are `define`, 13% `include` and 11% open a chain.
// Directives are 19% of the bytes, block comments 13% and line comments 11%.
#include "oracles/workloads/directives_grammar.hpp"

namespace lockstep::adapters {

const Grammar& typical_headers() {
  static const Grammar grammar({
      {'T',
       {{1,
         "/*\n * Copyright (C) 20@d@d @w\n *\n * @s\n * @s\n * @s\n */\n\n`"
         "// Copyright (C) 20@d@d @w\n//\n// @s\n// @s\n// @s\n\n"}}},
      {'G', {{1, "_@M_H"}}},
      {'l', {{150, "@c"}, {29, "@D"}, {25, "// @s\n"}, {11, "@k"}, {3, "@g"}, {40, "\n"}}},
      // Code.
      {'c',
       {{4,
         "  typedef typename @v<@t, @t>::type @v;\n`    return @v(@v, @v + @d);\n`"
         "extern @t @v(@t *@v, const @t &@v);\n"},
        {2, "template <class @t, class @t> struct @v {\n`    @t @v = @v->@v * @d@d;\n`  }\n"},
        {1, "    if (@v == '@d' || @v(\"@w @w: %d\\n\")) {\n`  @t @v; // @w @w\n"}}},
      {'k', {{1, "/* @s */\n`/**\n * @s\n * @s\n * @s\n * @s\n * @s\n */\n"}}},
      // Directives other than conditionals.
      {'D',
       {{14, "#define @M 0x@d@d@d@d\n`#define @M\t(@M + @d)\n"},
        {4, "#define @M @d@d /* @w @w @w */\n"},
        {4, "#  define @M(@w, @w) \\\n    @M(@v, \\\n      @v)\n"},
        {4, "#include <@w/@v.h>\n`#include \"@w/@w/@v.hpp\"\n"},
        {1, "#undef @M\n`#pragma @w\n"}}},
      // Chains.
      {'g',
       {{8, "@I@L#endif\n"},
        {3, "@I@L#else\n@L#endif /* @C */\n"},
        {1, "@I@L#elif @e\n@L#elif @e\n@L#endif\n"}}},
      {'L', {{3, "@D"}, {4, "@l@l"}, {1, "@g"}}},
      {'I', {{5, "#if @e\n"}, {3, "#ifdef @C\n"}, {2, "#ifndef @C\n"}}},
      {'e',
       {{12, "defined(@C)"},
        {10, "!defined(@C)"},
        {4, "@C`@C >= @V"},
        {2, "defined(@C) && @e`defined @C || @e`@C == @d"},
        {1, "!@C`0`@M(@d, @d)`defined(@C) && (@C >= @V)`!defined(@C) && \\\n    (@e)"}}},
      {'C', {{1, "@P@U"}}},
      {'P', {{1, "__`_HAVE_`__USE_`CONFIG_`LIB_NO_`LIB_HAS_`__cpp_lib_`_WITH_`ENABLE_`__ARCH_"}}},
      {'V', {{6, "1"}, {1, "0`@d`1@d`20@d@d0@dL`0x@d@d00`(1 << @d)"}}},
      // Names and words.
      {'M', {{1, "@U_@U_@U_@U`@U_@U_@U_@U_@U_@U`@U_@U_@U_@U_@U__@U_@U@d"}}},
      {'v', {{2, "@w_@w"}, {1, "@w`@w_@w_@w"}}},
      {'t', {{1, "int`unsigned long`char`std::size_t`@v_t`T@d"}}},
      {'s', {{1, "@w @w @w @w @w @w @w.`The @w of a @w is @w, or it's @w @w @w.`@w @w: @w @w"}}},
      {'d', {{1, "0`1`2`3`4`5`6`7`8`9"}}},
      {'w',
       {{1,
         "value`type`result`size`buffer`index`node`first`last`count`state`handle`stream`option`"
         "iterator`pointer`begin`end`data`flags`mode`range`context`allocator`traits`key`name`"
         "base"}}},
      {'U',
       {{1,
         "ALIGN`ARRAY`ATOMIC`AUTO`BASE`BIT`BLOCK`BUFFER`CACHE`CHAR`CLOCK`CONFIG`CONST`CORE`COUNT`"
         "DEBUG`DEVICE`ERROR`EVENT`FILE`FLAG`FLOAT`FORMAT`GROUP`HASH`INDEX`INLINE`INT128`KEY`LIMIT`"
         "LIST`LOCALE`LOCK`MASK`MATH`MAX`MEMORY`MIN`MODE`NET`OFFSET`PAGE`PATH`PORT`QUEUE`RANGE`"
         "READ`"
         "REG`SHIFT`SIGNAL`SIZE`SOCKET`STACK`STATE`STREAM`STRING`THREAD`TIME`TYPE`UNIT`VECTOR`"
         "VERSION`WCHAR`WRITE"}}},
  });
  return grammar;
}

}  // namespace lockstep::adapters
