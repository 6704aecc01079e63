// What C11 cannot say, behind names of our own, so that no other folder spells a compiler's extension.
#pragma once

// C23's typeof.
#define TYPE_OF(expression) __typeof__(expression)

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif
#define NEVER_NULL __attribute__((returns_nonnull))
#define MAYBE_UNUSED __attribute__((unused))

// These let AddressSanitizer see inside memory that an arena hands out piece by piece.
#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif
