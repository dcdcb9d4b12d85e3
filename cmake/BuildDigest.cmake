# Writes a header, OUTPUT, with a digest of the text TOOLCHAIN and of the files SOURCES.
set(digests "${TOOLCHAIN}")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE "${OUTPUT}" "#pragma once\ninline constexpr const char* build_digest = \"${digest}\";\n")
