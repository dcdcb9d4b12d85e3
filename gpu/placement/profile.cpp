#include "gpu/placement/profile.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include <lockstep/input_file.hpp>
#include <lockstep/placement.hpp>

#include "gpu/runtime/json_file.hpp"

namespace lockstep::placement {
namespace {

constexpr ByWay<const char*> way_names{{"host", "device", "split"}};

double positive(const Json& json) {
  const auto number = json.get<double>();
  if (number <= 0) {
    throw InputError("a time is not positive");
  }
  return number;
}

Finding finding_from(const Json& json) {
  constexpr int max_size = 127;
  Finding finding{
      json.at("kind"),
      static_cast<int>(whole_number(json.at("size"), max_size, "size")),
      {},
      static_cast<unsigned>(whole_number(json.at("host_share"), whole_share - 1, "host_share"))};
  for (const Way way : ways) {
    if (const Json& times = json.at("seconds_per_unit"); times.contains(way_names[way])) {
      finding.seconds_per_unit[way] = positive(times.at(way_names[way]));
    }
  }
  return finding;
}

Json json_of(const Finding& finding) {
  Json times = Json::object();
  for (const Way way : ways) {
    if (const auto& seconds = finding.seconds_per_unit[way]) {
      times[way_names[way]] = *seconds;
    }
  }
  return {{"kind", finding.kind},
          {"size", finding.size},
          {"seconds_per_unit", times},
          {"host_share", finding.host_share}};
}

}  // namespace

std::optional<std::filesystem::path> profiles_path() {
  for (const auto& [variable, folder] :
       {std::pair("XDG_CACHE_HOME", "lockstep"), std::pair("HOME", ".cache/lockstep")}) {
    // The XDG specification has relative paths ignored.
    if (const char* base = std::getenv(variable); base != nullptr && base[0] == '/') {
      return std::filesystem::path(base) / folder / "splits.json";
    }
  }
  return std::nullopt;
}

std::vector<Profile> read_profiles(const std::filesystem::path& path) {
  std::vector<Profile> profiles;
  if (std::error_code unreachable; !std::filesystem::exists(path, unreachable)) {
    return profiles;
  }
  read_json_file(path, [&](const Json& file) {
    splits_format.check(file);
    for (const Json& json : file.at("profiles").get_ref<const Json::array_t&>()) {
      Profile& profile =
          profiles.emplace_back(Profile{{json.at("cpu"), json.at("card"), json.at("build")},
                                        {positive(json.at("opening_seconds")), {}}});
      for (const Json& finding : json.at("findings")) {
        profile.knowledge.findings.push_back(finding_from(finding));
      }
    }
  });
  return profiles;
}

std::string profiles_text(const std::vector<Profile>& profiles) {
  Json file{{"format", splits_format.name},
            {"version", splits_format.version},
            {"profiles", Json::array()}};
  for (const auto& [machine, knowledge] : profiles) {
    Json findings = Json::array();
    for (const Finding& finding : knowledge.findings) {
      findings.push_back(json_of(finding));
    }
    file["profiles"].push_back({{"cpu", machine.cpu},
                                {"card", machine.card},
                                {"build", machine.build},
                                {"opening_seconds", knowledge.opening_seconds},
                                {"findings", findings}});
  }
  return file_text(file);
}

std::string load_profile(const std::string& card, Learner& learner,
                         std::vector<std::string>& notices) {
  learner.know({});
  const auto path = profiles_path();
  try {
    const std::vector<Profile> profiles = path ? read_profiles(*path) : std::vector<Profile>();
    for (const Profile& profile : profiles) {
      if (profile.machine == Machine::with_card(card.empty() ? profile.machine.card : card)) {
        learner.know(profile.knowledge);
        return profile.machine.card;
      }
    }
    if (path && !profiles.empty()) {
      throw InputError(
          fmt::format("{}: it is for another CPU, card or build", printable(path->string())));
    }
  } catch (const InputError& unusable) {
    notices.push_back(fmt::format("ignoring the split profile, which `lockstep tune` renews: {}",
                                  unusable.what()));
  }
  return "";
}

}  // namespace lockstep::placement
