/* The one mutex and condition variable that all threads of a live feed share. */
#pragma once

#include "core/util/clock.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

struct vg_live_sync {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_bool closing; /* may be read without the lock */
};

/* With the lock held: waits for a broadcast, but for 50 ms at most, so that callers can also poll deadlines and
 * `closing`. */
static inline void vg_live_sync_wait(struct vg_live_sync *sync)
{
    double until_s = vg_monotonic_s() + 0.05;
    struct timespec until = { (time_t)until_s, (long)(fmod(until_s, 1) * 1e9) };
    pthread_cond_clockwait(&sync->changed, &sync->lock, CLOCK_MONOTONIC, &until);
}
