# Fails if the code and data of ARCHIVE are over LIMIT bytes. A game links at most all of it.
execute_process(COMMAND size --totals ${ARCHIVE} OUTPUT_VARIABLE table COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "([0-9]+)[ \t]+[0-9a-f]+[ \t]+\\(TOTALS\\)" line "${table}")
message(STATUS "${CMAKE_MATCH_1} bytes")
if(NOT CMAKE_MATCH_1 LESS LIMIT)
  message(FATAL_ERROR "The runtime is over ${LIMIT} bytes:\n${table}")
endif()
