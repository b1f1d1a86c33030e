#pragma once

/// Compiles a function for each vector width, and lets the loader pick the widest that the processor has.
/// ThreadSanitizer cannot start under such a choice.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define OODSCOPE_WIDE_VECTORS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define OODSCOPE_WIDE_VECTORS
#endif
