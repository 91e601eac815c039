# Writes OUTPUT, which defines `stock_effect_files` from the cooked effects NAMES in FOLDER.

set(arrays "")
set(files "")
foreach(name IN LISTS NAMES)
  file(READ ${FOLDER}/${name}.gly digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
  string(MAKE_C_IDENTIFIER ${name} array)
  string(APPEND arrays "alignas(16) const unsigned char ${array}[]{${bytes}};\n")
  string(APPEND files "{\"${name}\", std::as_bytes(std::span(${array}))},")
endforeach()

file(WRITE ${OUTPUT} "#include <galley/memory_source.hpp>
namespace galley::viewer {
${arrays}const MemoryFile files[]{${files}};
extern const std::span<const MemoryFile> stock_effect_files(files);
}
")
