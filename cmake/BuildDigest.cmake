# Writes a header, OUTPUT, with a digest of the text TOOLCHAIN and of the files SOURCES.
set(digests "${TOOLCHAIN}")
foreach(source IN LISTS SOURCES)
  # The list is as old as the last configuring.
  if(EXISTS "${source}")
    file(SHA256 "${source}" digest)
    string(APPEND digests ${digest})
  endif()
endforeach()
string(SHA256 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)
file(WRITE "${OUTPUT}" "#pragma once\ninline constexpr const char* build_digest = \"${digest}\";\n")
