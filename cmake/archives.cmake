# zlib, zstd, xz's decoder and libarchive's readers of tar and zip, compiled in so that the program needs only the C
# library. Only the sources that capsdump calls are built, which takes less time than their configure steps.

fetch_source(zlib https://github.com/madler/zlib.git v1.3.1)
fetch_source(zstd https://github.com/facebook/zstd.git v1.5.7)
fetch_source(libarchive https://github.com/libarchive/libarchive.git v3.7.4)
fetch_source(xz https://github.com/tukaani-project/xz.git v5.8.1)

set(zlib_sources adler32 crc32 deflate inffast inflate inftrees trees zutil)
list(TRANSFORM zlib_sources REPLACE .+ ${zlib_SOURCE_DIR}/\\0.c)
file(GLOB zstd_sources ${zstd_SOURCE_DIR}/lib/common/*.c ${zstd_SOURCE_DIR}/lib/compress/*.c
     ${zstd_SOURCE_DIR}/lib/decompress/*.c)
set(libarchive_sources acl check_magic cryptor entry entry_sparse entry_xattr hmac ppmd8 rb read read_add_passphrase
    read_support_format_tar read_support_format_zip string string_sprintf util virtual)
if(WIN32)
  list(APPEND libarchive_sources windows)
endif()
list(TRANSFORM libarchive_sources REPLACE .+ ${libarchive_SOURCE_DIR}/libarchive/archive_\\0.c)

set(lzma ${xz_SOURCE_DIR}/src/liblzma)
set(xz_sources check/check check/crc32_fast check/crc64_fast check/sha256 common/block_decoder
    common/block_header_decoder common/block_util common/common common/filter_common common/filter_decoder
    common/filter_flags_decoder common/index_hash common/stream_decoder common/stream_flags_common
    common/stream_flags_decoder common/vli_decoder common/vli_size lz/lz_decoder lzma/lzma2_decoder lzma/lzma_decoder)
list(TRANSFORM xz_sources REPLACE .+ ${lzma}/\\0.c)
set_source_files_properties(${xz_sources} PROPERTIES
  COMPILE_DEFINITIONS "HAVE_STDBOOL_H;HAVE_STDINT_H;HAVE_INTTYPES_H;HAVE_DECODERS;HAVE_DECODER_LZMA2;\
HAVE_CHECK_CRC32;HAVE_CHECK_CRC64;HAVE_CHECK_SHA256;HAVE_VISIBILITY=0;NDEBUG"
  INCLUDE_DIRECTORIES "${lzma}/../common;${lzma}/check;${lzma}/common;${lzma}/delta;${lzma}/lz;${lzma}/lzma;\
${lzma}/rangecoder;${lzma}/simple")

add_library(capsdump_archives OBJECT ${zlib_sources} ${zstd_sources} ${xz_sources} ${libarchive_sources})
target_include_directories(capsdump_archives SYSTEM PUBLIC ${zlib_SOURCE_DIR} ${zstd_SOURCE_DIR}/lib
                           ${lzma}/api ${libarchive_SOURCE_DIR}/libarchive)
# zstd keeps only its fast ways to compress, and none of the four exports a name.
target_compile_definitions(capsdump_archives
  PUBLIC LIBARCHIVE_STATIC LZMA_API_STATIC ZLIB_CONST ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE= _FILE_OFFSET_BITS=64
  PRIVATE PLATFORM_CONFIG_H="${CMAKE_CURRENT_LIST_DIR}/libarchive_config.h" ZSTD_DISABLE_ASM ZSTD_TRACE=0
          DYNAMIC_BMI2=0 ZSTD_EXCLUDE_GREEDY_BLOCK_COMPRESSOR ZSTD_EXCLUDE_LAZY_BLOCK_COMPRESSOR
          ZSTD_EXCLUDE_LAZY2_BLOCK_COMPRESSOR ZSTD_EXCLUDE_BTLAZY2_BLOCK_COMPRESSOR
          ZSTD_EXCLUDE_BTOPT_BLOCK_COMPRESSOR ZSTD_EXCLUDE_BTULTRA_BLOCK_COMPRESSOR)
# Their makers check them with sanitizers, under which they take minutes to compile.
target_compile_options(capsdump_archives PRIVATE -w -O2 -g0 -fdata-sections -fno-sanitize=all)

target_sources(capsdump_core PRIVATE $<TARGET_OBJECTS:capsdump_archives>)
set_source_files_properties(src/formats/compression.c src/formats/archive_members.c PROPERTIES
  COMPILE_DEFINITIONS "$<TARGET_PROPERTY:capsdump_archives,INTERFACE_COMPILE_DEFINITIONS>")
target_include_directories(capsdump_core SYSTEM PRIVATE
                           $<TARGET_PROPERTY:capsdump_archives,INTERFACE_INCLUDE_DIRECTORIES>)

carry_licence(zlib ${zlib_SOURCE_DIR}/LICENSE)
carry_licence(zstd ${zstd_SOURCE_DIR}/LICENSE)
carry_licence(xz ${xz_SOURCE_DIR}/COPYING.0BSD)
carry_licence(libarchive ${libarchive_SOURCE_DIR}/COPYING)
