# embed_files(TARGET FILE...) compiles each file in. page.css becomes
#   const char asset_page_css[]        aligned to 8 bytes, with a NUL after its end
#   const size_t asset_page_css_size   without that NUL
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  file(WRITE ${OUTPUT} "#include <stddef.h>\n_Alignas(8) const char ${SYMBOL}[] = \"${bytes}\";\n"
                       "const size_t ${SYMBOL}_size = sizeof ${SYMBOL} - 1;\n")
  return()
endif()

function(embed_files target)
  foreach(input ${ARGN})
    get_filename_component(name ${input} NAME)
    string(MAKE_C_IDENTIFIER asset_${name} symbol)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/assets/${symbol}.c)
    add_custom_command(
      OUTPUT ${output} DEPENDS ${input} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -DSYMBOL=${symbol}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${output})
  endforeach()
endfunction()
