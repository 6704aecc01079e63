// These call zlib, zstd and liblzma directly, since libarchive 3.7 does not check gzip's checksum.
#include "formats/compression.h"

#define ZSTD_STATIC_LINKING_ONLY // for its allocator
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include "base/strings.h"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, GZIP_MEMORY_LEVEL = 8 };
enum { XZ_MEMORY_LIMIT = 128 << 20 }; // `xz -9` needs 65 MiB

// One call of a library, which takes some of `in` and fills some of `out`.
typedef struct {
    ZSTD_inBuffer in;
    ZSTD_outBuffer out;
    bool is_last_input;
} Transfer;

typedef enum { CODEC_GOES_ON, CODEC_ENDED, CODEC_FAILED, CODEC_UNSUPPORTED } CodecStatus;

typedef struct {
    void *(*begin)(Arena *arena);
    CodecStatus (*step)(void *state, Transfer *transfer);
} Codec;

static void *allocate_for_zstd(void *arena, size_t size)
{
    return arena_uninitialised(arena, size);
}

static void *allocate_for_zlib(void *arena, unsigned count, unsigned size)
{
    return arena_uninitialised(arena, (size_t)count * size);
}

static void leave_to_arena(void *arena MAYBE_UNUSED, void *memory MAYBE_UNUSED)
{
}

static z_stream *zlib_new(Arena *arena)
{
    return arena_copy(arena,
                      &(z_stream){.zalloc = allocate_for_zlib, .zfree = leave_to_arena, .opaque = arena},
                      sizeof(z_stream));
}

static CodecStatus zlib_step(z_stream *zlib, Transfer *transfer, int (*call)(z_stream *, int), int flush)
{
    zlib->next_in = (const Bytef *)transfer->in.src + transfer->in.pos;
    zlib->avail_in = (uInt)(transfer->in.size - transfer->in.pos);
    zlib->next_out = (Bytef *)transfer->out.dst + transfer->out.pos;
    zlib->avail_out = (uInt)(transfer->out.size - transfer->out.pos);
    int status = call(zlib, flush);
    transfer->in.pos = transfer->in.size - zlib->avail_in;
    transfer->out.pos = transfer->out.size - zlib->avail_out;
    return status == Z_STREAM_END                    ? CODEC_ENDED
           : status == Z_OK || status == Z_BUF_ERROR ? CODEC_GOES_ON
                                                     : CODEC_FAILED;
}

static void *gzip_decoder(Arena *arena)
{
    z_stream *zlib = zlib_new(arena);
    inflateInit2(zlib, GZIP_WINDOW_BITS);
    return zlib;
}

static CodecStatus gzip_decode(void *zlib, Transfer *transfer)
{
    CodecStatus status = zlib_step(zlib, transfer, inflate, Z_NO_FLUSH);
    if (status == CODEC_ENDED)
        inflateReset(zlib); // `cat` joins compressed files into one
    return status;
}

static void *gzip_encoder(Arena *arena)
{
    z_stream *zlib = zlib_new(arena);
    deflateInit2(zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, GZIP_MEMORY_LEVEL,
                 Z_DEFAULT_STRATEGY);
    return zlib;
}

static CodecStatus gzip_encode(void *zlib, Transfer *transfer)
{
    return zlib_step(zlib, transfer, deflate, transfer->is_last_input ? Z_FINISH : Z_NO_FLUSH);
}

static CodecStatus zstd_status(size_t remaining)
{
    return ZSTD_isError(remaining) ? CODEC_FAILED : remaining ? CODEC_GOES_ON : CODEC_ENDED;
}

static void *zstd_decoder(Arena *arena)
{
    return ZSTD_createDCtx_advanced((ZSTD_customMem){allocate_for_zstd, leave_to_arena, arena});
}

static CodecStatus zstd_decode(void *zstd, Transfer *transfer)
{
    return zstd_status(ZSTD_decompressStream(zstd, &transfer->out, &transfer->in));
}

static void *zstd_encoder(Arena *arena)
{
    ZSTD_CCtx *zstd = ZSTD_createCCtx_advanced((ZSTD_customMem){allocate_for_zstd, leave_to_arena, arena});
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_checksumFlag, true);
    return zstd;
}

static CodecStatus zstd_encode(void *zstd, Transfer *transfer)
{
    return zstd_status(ZSTD_compressStream2(zstd, &transfer->out, &transfer->in,
                                            transfer->is_last_input ? ZSTD_e_end : ZSTD_e_continue));
}

static void end_xz(void *xz)
{
    lzma_end(xz);
}

// It allocates and frees for each block, so it does not use the arena.
static void *xz_decoder(Arena *arena)
{
    lzma_stream *xz = ARENA_NEW(arena, lzma_stream);
    arena_on_release(arena, end_xz, xz);
    if (lzma_stream_decoder(xz, XZ_MEMORY_LIMIT, LZMA_CONCATENATED) != LZMA_OK)
        out_of_memory();
    return xz;
}

static CodecStatus xz_decode(void *state, Transfer *transfer)
{
    lzma_stream *xz = state;
    xz->next_in = (const uint8_t *)transfer->in.src + transfer->in.pos;
    xz->avail_in = transfer->in.size - transfer->in.pos;
    xz->next_out = (uint8_t *)transfer->out.dst + transfer->out.pos;
    xz->avail_out = transfer->out.size - transfer->out.pos;
    lzma_ret status = lzma_code(xz, transfer->in.size ? LZMA_RUN : LZMA_FINISH);
    if (status == LZMA_MEM_ERROR)
        out_of_memory();
    transfer->in.pos = transfer->in.size - xz->avail_in;
    transfer->out.pos = transfer->out.size - xz->avail_out;
    return status == LZMA_STREAM_END                                       ? CODEC_ENDED
           : status == LZMA_OK || status == LZMA_BUF_ERROR                 ? CODEC_GOES_ON
           : status == LZMA_MEMLIMIT_ERROR || status == LZMA_OPTIONS_ERROR ? CODEC_UNSUPPORTED
                                                                           : CODEC_FAILED;
}

typedef struct {
    const char *ending, *mark;
    Codec decoder, encoder;
} Compression;

static const Compression COMPRESSIONS[] = {
    {".gz", "\x1f\x8b", {gzip_decoder, gzip_decode}, {gzip_encoder, gzip_encode}},
    {".zst", "\x28\xb5\x2f\xfd", {zstd_decoder, zstd_decode}, {zstd_encoder, zstd_encode}},
    {".zst", "\x50\x2a\x4d\x18", {zstd_decoder, zstd_decode}}, // pzstd begins with a frame to be skipped
    {".xz", "\3757zXZ", {xz_decoder, xz_decode}},
};

static const Compression *compression_named_by(const char *path)
{
    size_t length = strlen(path);
    for (size_t i = 0; i < COUNT_OF(COMPRESSIONS); i++) {
        size_t ending = strlen(COMPRESSIONS[i].ending);
        if (length > ending && equals_in_any_case(path + length - ending, COMPRESSIONS[i].ending))
            return &COMPRESSIONS[i];
    }
    return NULL;
}

size_t length_without_any_compression(const char *path)
{
    const Compression *compression = compression_named_by(path);
    return strlen(path) - (compression ? strlen(compression->ending) : 0);
}

size_t length_without_compression(const char *path)
{
    const Compression *compression = compression_named_by(path);
    return compression && compression->encoder.begin ? length_without_any_compression(path) : strlen(path);
}

typedef struct {
    Codec codec;
    void *state;
    ByteStream *source;
    Transfer transfer;
    CodecStatus status;
    char input[STREAM_BLOCK_SIZE];
} Decompression;

static ptrdiff_t read_decompressed(ByteStream *stream, char *buffer, size_t size)
{
    Decompression *work = stream->state;
    Transfer *transfer = &work->transfer;
    transfer->out = (ZSTD_outBuffer){buffer, size, 0};
    while (!transfer->out.pos) {
        if (work->status == CODEC_FAILED)
            return stream_fail(stream, "the compressed data is damaged");
        if (work->status == CODEC_UNSUPPORTED)
            return stream_fail(
                stream,
                "it needs an xz filter, or more than 128 MiB to unpack; give it through `xz -dc FILE |`");
        if (transfer->in.pos == transfer->in.size) {
            ptrdiff_t count = stream_read(work->source, work->input, sizeof work->input);
            if (count < 0)
                return stream_fail(stream, work->source->fault);
            if (!count && work->status == CODEC_ENDED)
                return 0;
            transfer->in = (ZSTD_inBuffer){work->input, (size_t)count, 0};
        }
        // bsdtar, which is macOS's tar, fills what it writes to a pipe with zeroes to a whole block.
        if (work->status == CODEC_ENDED && !work->input[transfer->in.pos]) {
            transfer->in.pos++;
            continue;
        }
        work->status = work->codec.step(work->state, transfer);
        if (!transfer->in.size && !transfer->out.pos && work->status == CODEC_GOES_ON)
            return stream_fail(stream, "the file is cut off: it ends before its compressed data does");
    }
    return (ptrdiff_t)transfer->out.pos;
}

bool stream_decompress(Arena *arena, ByteStream *source, ByteStream *plain)
{
    for (size_t i = 0; i < COUNT_OF(COMPRESSIONS); i++) {
        if (!stream_head_has(source, 0, COMPRESSIONS[i].mark))
            continue;
        Decompression *work = ARENA_NEW(arena, Decompression);
        work->codec = COMPRESSIONS[i].decoder;
        work->state = work->codec.begin(arena);
        work->source = source;
        *plain = (ByteStream){read_decompressed, .state = work};
        return true;
    }
    return false;
}

typedef struct {
    Codec codec;
    void *state;
    Sink *out;
    char output[STREAM_BLOCK_SIZE];
} Compressor;

static bool compress_to_sink(Compressor *work, Transfer transfer)
{
    CodecStatus status;
    do {
        transfer.out = (ZSTD_outBuffer){work->output, sizeof work->output, 0};
        status = work->codec.step(work->state, &transfer);
        sink_bytes(work->out, work->output, transfer.out.pos);
        work->out->has_failed |= status == CODEC_FAILED;
    } while (!work->out->has_failed &&
             (transfer.is_last_input ? status != CODEC_ENDED : transfer.in.pos < transfer.in.size));
    return !work->out->has_failed;
}

static bool compress_bytes(void *work, const char *bytes, size_t size)
{
    return compress_to_sink(work, (Transfer){{bytes, size, 0}});
}

void write_compressed(Arena *arena, const char *path, Sink *out, void (*fill)(void *context, Sink *plain),
                      void *context)
{
    const Compression *compression = compression_named_by(path);
    if (compression && compression->encoder.begin) {
        Compressor *work = ARENA_NEW(arena, Compressor);
        work->codec = compression->encoder;
        work->state = work->codec.begin(arena);
        work->out = out;
        Sink *plain = sink_new(arena, compress_bytes, work);
        fill(context, plain);
        sink_flush(plain);
        compress_to_sink(work, (Transfer){{"", 0, 0}, .is_last_input = true});
    } else {
        fill(context, out);
    }
    sink_flush(out);
}
