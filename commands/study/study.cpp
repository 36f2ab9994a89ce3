#include "commands/study/study.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "schemes/list.hpp"

namespace gpubench::study {

std::string_view embedded_file(std::string_view name);

namespace lyra2_java {
Study definition();
}
namespace lyra2_avx2 {
Study definition();
}
namespace lyra2_gpu_2015 {
Study definition();
}
namespace argon2_netbsd {
Study definition();
}
namespace tigerphs {
Study definition();
}
namespace parity {
Study definition();
}

const std::vector<Study>& studies() {
  static const std::vector<Study> all{lyra2_java::definition(),     lyra2_avx2::definition(),
                                      lyra2_gpu_2015::definition(), argon2_netbsd::definition(),
                                      tigerphs::definition(),       parity::definition()};
  return all;
}

const Study& find_study(const std::string& name) {
  std::vector<std::string> names;
  for (const Study& study : studies()) {
    if (study.name == lower_case(name)) return study;
    names.push_back(study.name);
  }
  throw UsageError("reproduce", name, "no such study; give one of " + join(names));
}

ParamsPtr point(const std::string& scheme, const std::map<std::string, std::uint64_t>& numbers,
                Settings words) {
  for (const auto& [key, number] : numbers) {
    words[key] = std::to_string(number) + (key == "memory" ? "B" : "");
  }
  return find_scheme(scheme).parse(words);
}

std::vector<KnownAnswer> printed_hashes(const Study& study) {
  if (study.printed_hashes.empty()) return {};
  return parse_known_answers(embedded_file(study.printed_hashes), study.printed_hashes);
}

}  // namespace gpubench::study
