#include "tests/support/vectors.hpp"

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "schemes/list.hpp"

namespace gpubench::test {
namespace {

Vector parse_vector(const std::string& origin, const std::string& line) {
  const auto object = nlohmann::json::parse(line);
  const auto bytes = [&](const char* key) { return parse_hex(key, object.value(key, "")); };
  Settings settings;
  for (const auto& [key, value] : object.items()) {
    if (key == "scheme" || key.ends_with("_hex")) continue;
    settings[key] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  return {.origin = origin,
          .params = find_scheme(object.at("scheme").get<std::string>()).parse(settings),
          .input = {.password = bytes("password_hex"),
                    .salt = bytes("salt_hex"),
                    .data = bytes("data_hex"),
                    .secret = bytes("secret_hex")},
          .hash = bytes("hash_hex")};
}

std::string cell_shape(const Params& params) {
  std::string shape = params.scheme().name;
  for (const Field& each : params.fields()) {
    if (each.key != "mcost" && each.key != "tcost" && each.key != "outlen") {
      shape += " " + each.text();
    }
  }
  return shape;
}

}  // namespace

std::vector<Vector> read_vectors(const std::string& file_name) {
  const std::string path = VECTORS_DIR "/" + file_name;
  std::ifstream file(path);
  std::vector<Vector> vectors;
  for (std::string line; std::getline(file, line);) {
    vectors.push_back(parse_vector(file_name + ":" + std::to_string(vectors.size() + 1), line));
  }
  if (vectors.empty()) throw std::runtime_error("no vectors in " + path);
  return vectors;
}

ParamsPtr lyra2_params(const Settings& settings) { return find_scheme("lyra2").parse(settings); }

std::string field(const Params& params, const std::string& key) {
  for (const Field& each : params.fields()) {
    if (each.key == key) return each.text();
  }
  throw std::logic_error(params.scheme().name + " has no parameter " + key);
}

std::vector<std::vector<Vector>> by_cell_shape(const std::vector<Vector>& vectors) {
  std::map<std::string, std::size_t> positions;
  std::vector<std::vector<Vector>> groups;
  for (const Vector& vector : vectors) {
    const auto [position, is_new] = positions.emplace(cell_shape(*vector.params), groups.size());
    if (is_new) groups.emplace_back();
    groups[position->second].push_back(vector);
  }
  return groups;
}

}  // namespace gpubench::test
