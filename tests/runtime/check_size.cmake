# Fails if the code and data of ARCHIVE are over LIMIT bytes. A game links at most all of it, with
# one copy of what its files share.
execute_process(COMMAND ${LINKER} -r --whole-archive ${ARCHIVE} -o whole_runtime.o
  COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND size --totals whole_runtime.o OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "([0-9]+)[ \t]+[0-9a-f]+[ \t]+\\(TOTALS\\)" line "${table}")
message(STATUS "${CMAKE_MATCH_1} bytes")
if(NOT CMAKE_MATCH_1 LESS LIMIT)
  message(FATAL_ERROR "The runtime is over ${LIMIT} bytes:\n${table}")
endif()
