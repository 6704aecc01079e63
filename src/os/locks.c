// Locks that need no setting up or tearing down. They are held for microseconds, so a waiter only yields.
#include <stdatomic.h>

#include "os/os.h"

enum { UNLOCKED = 0, WRITER = -1 };

void os_lock(OsLock *lock)
{
    while (!atomic_compare_exchange_weak(&lock->readers, &(int){UNLOCKED}, WRITER))
        os_yield();
}

void os_unlock(OsLock *lock)
{
    atomic_store(&lock->readers, UNLOCKED);
}

void os_lock_to_read(OsLock *lock)
{
    for (int readers = atomic_load(&lock->readers);
         readers == WRITER || !atomic_compare_exchange_weak(&lock->readers, &readers, readers + 1);
         readers = atomic_load(&lock->readers))
        os_yield();
}

void os_unlock_after_reading(OsLock *lock)
{
    atomic_fetch_sub(&lock->readers, 1);
}

void os_once(OsOnce *once, void (*work)(void))
{
    if (atomic_load(&once->has_run))
        return;
    os_lock(&once->lock);
    if (!atomic_load(&once->has_run))
        work();
    atomic_store(&once->has_run, true);
    os_unlock(&once->lock);
}
