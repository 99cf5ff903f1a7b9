#include "cli/worker/cpu_watch.h"

enum { POLL_INTERVAL_NS = 20 * 1000 * 1000 };

static double cpu_time_s(const struct vg_cpu_watch *watch)
{
    struct timespec used = { 0 };
    clock_gettime(watch->clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void *poll_clock(void *argument)
{
    struct vg_cpu_watch *watch = argument;
    for (double before_s = cpu_time_s(watch); !watch->stopped;) {
        nanosleep(&(struct timespec){ .tv_nsec = POLL_INTERVAL_NS }, NULL);

        double used_s = cpu_time_s(watch);
        if (used_s > before_s && used_s < watch->limit_s)
            vg_task_heartbeat(watch->task);
        before_s = used_s;
    }
    return NULL;
}

enum vg_status vg_cpu_watch_start(struct vg_cpu_watch *watch, struct vg_task *task, double limit_s,
                                  struct vg_error *error)
{
    *watch = (struct vg_cpu_watch){ .task = task, .limit_s = limit_s };
    if (pthread_getcpuclockid(pthread_self(), &watch->clock) || pthread_create(&watch->thread, NULL, poll_clock, watch))
        return vg_fail(error, VG_NO_MEMORY, "cannot start a thread");
    return VG_OK;
}

void vg_cpu_watch_stop(struct vg_cpu_watch *watch)
{
    watch->stopped = true;
    pthread_join(watch->thread, NULL);
}
