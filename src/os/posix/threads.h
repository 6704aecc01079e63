#pragma once

#include <pthread.h>
#include <stdbool.h>

// As pthread_create, but the thread takes none of the signals that are meant for the host's threads.
bool start_thread_without_signals(pthread_t *thread, void *(*work)(void *), void *context);
