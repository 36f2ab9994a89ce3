# Writes OUTPUT, which defines NAMESPACE::embedded_file and embedded_names over the files in FILES.
string(REPLACE "," ";" FILES "${FILES}")
set(cases "")
set(names "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND cases "  if (name == \"${name}\") return R\"embedded(${text})embedded\";\n")
  string(APPEND names "\"${name}\", ")
endforeach()
file(WRITE ${OUTPUT} "#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
namespace ${NAMESPACE} {
std::vector<std::string> embedded_names() { return {${names}}; }
std::string_view embedded_file(std::string_view name) {
${cases}  throw std::logic_error(\"no embedded file \" + std::string(name));
}
}
")
