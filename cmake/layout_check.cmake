# A script: writes a C file that compiles only if each struct in OURS has the size and offsets that it
# has in Khronos's headers in THEIRS. A struct whose members differ between the two is another revision,
# and is passed over, unless both are the same version of Vulkan.
file(READ ${OURS} ours)
file(READ ${THEIRS}/vulkan/vulkan_core.h theirs)
string(REGEX MATCH "Vulkan [0-9]+\\.[0-9]+\\.([0-9]+) registry" _ "${ours}")
set(our_version ${CMAKE_MATCH_1})
string(REGEX MATCH "#define VK_HEADER_VERSION ([0-9]+)" _ "${theirs}")
set(their_version ${CMAKE_MATCH_1})
if(their_version LESS 204)
  message(FATAL_ERROR "Vulkan-Headers 1.3.204 or newer are needed")
elseif(their_version EQUAL our_version)
  file(READ ${THEIRS}/vulkan/vulkan_beta.h beta)
  string(APPEND theirs "${beta}")
endif()

# Sets PREFIX_structs to the structs' names, and PREFIX_NAME to the members' names of each.
function(read_structs prefix text)
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  string(REGEX REPLACE "(\\[[A-Za-z0-9_]+\\])*;" "," text "${text}")
  string(REGEX MATCHALL "struct Vk[A-Za-z0-9]+ {[^}:]*}" structs "${text}")
  foreach(struct ${structs})
    string(REGEX MATCH "Vk[A-Za-z0-9]+" name "${struct}")
    string(REGEX MATCHALL "[A-Za-z0-9_]+," members "${struct}")
    string(REPLACE "," "" members "${members}")
    set(${prefix}_${name} "${members}" PARENT_SCOPE)
    list(APPEND names ${name})
  endforeach()
  set(${prefix}_structs "${names}" PARENT_SCOPE)
endfunction()
read_structs(our "${ours}")
read_structs(their "${theirs}")

# Renamed, our declarations can stand beside theirs.
string(REGEX REPLACE "#(pragma once|include [^\n]*)" "" ours "${ours}")
string(REGEX REPLACE "([[ (*])(Vk|VK_|PFN_|StdVideo|STD_VIDEO_)" "\\1Our\\2" ours "${ours}")
string(REPLACE "OurVK_DEFINE_" "VK_DEFINE_" ours "${ours}")
file(WRITE ${OUTPUT} "#define VK_ENABLE_BETA_EXTENSIONS\n#include \"${THEIRS}/vulkan/vulkan.h\"\n${ours}"
     "#define SAME(A, B) _Static_assert(A == B, #A \" differs from Khronos's header\");\n"
     "#define MEMBER(S, m) SAME(offsetof(Our##S, m), offsetof(S, m)) \\\n"
     "    SAME(sizeof(((Our##S *)0)->m), sizeof(((S *)0)->m))\n")
foreach(name ${our_structs})
  if(DEFINED their_${name} AND (our_${name} STREQUAL their_${name} OR their_version EQUAL our_version))
    list(TRANSFORM their_${name} REPLACE ".+" "MEMBER(${name}, \\0)\n" OUTPUT_VARIABLE lines)
    file(APPEND ${OUTPUT} "SAME(sizeof(Our${name}), sizeof(${name}))\n" ${lines})
  endif()
endforeach()
