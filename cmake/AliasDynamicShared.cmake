# Writes linker options that give every `extern __shared__` array in OBJECTS the same address.
# In the emulator's build those are the thread-local symbols that nothing defines.
execute_process(COMMAND ${NM} --format=sysv --undefined-only ${OBJECTS}
  OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n[^\n |]+ *\\|[^\n]*\\| *TLS *\\|" rows "${table}")
list(TRANSFORM rows REPLACE "\n([^ |]+).*" "--defsym=\\1=lockstep_dynamic_shared")
list(FILTER rows EXCLUDE REGEX "=_ZSt")  # the standard library's own
list(REMOVE_DUPLICATES rows)
list(JOIN rows "\n" options)
file(WRITE ${OUTPUT} "--undefined=lockstep_emulator_module\n${options}\n")
