#include "gpu/runtime/json_file.hpp"

#include <fmt/core.h>

#include <regex>

#include <lockstep/input_file.hpp>

#include "gpu/runtime/byte_order_mark.hpp"
#include "gpu/runtime/size_limit.hpp"

namespace lockstep {
namespace {

// Before any value is built, as each takes many times the room of its text. The parser's own
// callback takes time that is quadratic in an array's length.
void check_shape(std::string_view text) {
  constexpr int max_depth = 64;
  constexpr std::uint64_t value_bytes = 64;
  std::int64_t depth = 0;
  std::uint64_t values = 0;
  bool is_in_string = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (is_in_string || letter == '"') {
      is_in_string = is_in_string != (letter == '"');
      index += letter == '\\' ? 1 : 0;
    } else if (letter == '[' || letter == '{') {
      ++values;
      if (++depth > max_depth) {
        throw InputError("the JSON is nested more than 64 deep");
      }
    } else {
      values += letter == ',' ? 1 : 0;
      depth -= letter == ']' || letter == '}' ? 1 : 0;
    }
  }
  SizeLimit::of_memory().check(values * value_bytes, "the JSON, at 64 bytes a value,");
}

}  // namespace

std::uint64_t whole_number(const Json& json, std::uint64_t most, std::string_view what) {
  if (!json.is_number_integer() || (!json.is_number_unsigned() && json < 0) ||
      json.get<std::uint64_t>() > most) {
    throw InputError(fmt::format("{} must be a whole number from 0 to {}", what, most));
  }
  return json.get<std::uint64_t>();
}

Json parse_json(std::string_view text) {
  check_shape(text.substr(byte_order_mark_length(text)));
  return Json::parse(text);
}

void read_json_file(const std::filesystem::path& path,
                    const std::function<void(const Json&)>& use) {
  const std::vector<std::uint8_t> bytes = read_file(path);
  const auto refuse = [&](std::string_view kind, const std::exception& error) {
    // The library's messages start with a code in brackets.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.starts_with("[json.") ? cause.find(' ') + 1 : 0);
    throw InputError(fmt::format("{}: {}{}", printable(path.string()), kind, cause));
  };
  try {
    use(parse_json({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  } catch (const Json::parse_error& error) {
    refuse(error.byte > bytes.size() ? "the file is cut short: " : "this is not JSON: ", error);
  } catch (const Json::exception& error) {
    refuse("the file is damaged: ", error);
  } catch (const std::exception& error) {
    refuse("", error);
  }
}

std::string file_text(const Json& value) {
  return value.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string without_folders(const std::string& message) {
  static const std::regex folder(R"((^|[\s"'(\[=])/[^\s"':]{1,4096}/)");
  return std::regex_replace(message, folder, "$1");
}

bool FileFormat::is_of(const Json& object) const {
  return object.is_object() && object.value("format", Json()) == name;
}

void FileFormat::check(const Json& object) const {
  if (!is_of(object)) {
    throw InputError(fmt::format("this is not {}", description));
  }
  if (const Json found = object.value("version", Json()); found != version) {
    throw InputError(fmt::format("its format is version {}, and this Lockstep reads version {}",
                                 found.dump(), version));
  }
}

}  // namespace lockstep
