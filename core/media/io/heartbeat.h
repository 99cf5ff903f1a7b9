/* An optional callback, which long work calls periodically to show that it is making progress. */
#pragma once

struct vg_heartbeat {
    void (*alive)(void *context);
    void *context;
};

static inline void vg_heartbeat_send(struct vg_heartbeat heartbeat)
{
    if (heartbeat.alive)
        heartbeat.alive(heartbeat.context);
}
