/* Pairs are numbered as they are read, and live in a ring. The thread that reads pair n develops it, and then measures
 * pair n - ahead. Every neighbour that this needs has been read, and is being developed by a thread that waits for
 * nothing, so no thread can wait forever. Whoever finishes the oldest frame delivers all that are ready. */
#include "core/measure/pipeline/pipeline.h"

#include "core/measure/pipeline/stages.h"
#include "core/util/arithmetic.h"

#include <pthread.h>
#include <stdlib.h>

struct place {
    struct vg_slot slot;
    int64_t developed, measured; /* one more than the number of the last pair to get that far here */
};

struct run {
    const struct vg_pipeline_params *params;
    int ahead;
    int64_t end; /* of the pairs to measure */
    struct place *ring;
    int ring_size;

    pthread_mutex_t reading; /* guards the source and these two */
    int64_t next;
    struct vg_error read_error;

    pthread_mutex_t lock; /* guards the rest, and the places' numbers */
    pthread_cond_t changed;
    int64_t delivered;
    bool delivering, source_ended;
    struct vg_error error;
};

struct hand {
    struct run *run;
    int number;
    struct vg_bench bench;
    pthread_t thread;
};

int vg_pipeline_reach_before(void)
{
    return VG_EVIDENCE_HISTORY;
}

int vg_pipeline_reach_after(const struct vg_method *method)
{
    return method->prepare ? 1 : 0;
}

static struct place *place_of(const struct run *run, int64_t number)
{
    return &run->ring[number % run->ring_size];
}

/* Waits until `*counter`, which the lock guards, reaches `wanted`. False if the run has failed. */
static bool await(struct run *run, const int64_t *counter, int64_t wanted)
{
    pthread_mutex_lock(&run->lock);
    while (!run->error.status && *counter < wanted)
        pthread_cond_wait(&run->changed, &run->lock);
    bool sound = !run->error.status;
    pthread_mutex_unlock(&run->lock);
    return sound;
}

/* False when nothing is left to read. A resting thread looks at the limit again whenever a frame moves on. */
static bool await_turn(const struct hand *hand)
{
    struct run *run = hand->run;
    const _Atomic int *limit = run->params->thread_limit;
    pthread_mutex_lock(&run->lock);
    while (!run->error.status && !run->source_ended && hand->number > 0 && limit && hand->number >= *limit)
        pthread_cond_wait(&run->changed, &run->lock);
    bool more = !run->error.status && !run->source_ended;
    pthread_mutex_unlock(&run->lock);
    return more;
}

static void unlock_changed(struct run *run)
{
    pthread_cond_broadcast(&run->changed);
    pthread_mutex_unlock(&run->lock);
}

static void fail(struct run *run, const struct vg_error *error)
{
    pthread_mutex_lock(&run->lock);
    if (!run->error.status)
        run->error = *error;
    unlock_changed(run);
}

/* Takes the next number, and its pair unless the source ends there. -1 if that leaves nothing to do. */
static int64_t read_next(struct run *run, struct vg_pair **pair)
{
    *pair = NULL;
    pthread_mutex_lock(&run->reading);
    int64_t number = run->next;
    /* The pair that held this place before must be out of every unfinished frame's history. */
    if (number >= 0 && await(run, &run->delivered, number - run->ring_size + VG_EVIDENCE_HISTORY + 1)) {
        struct vg_source *source = run->params->source;
        if (number - run->ahead < run->end && source->read(source, pair, &run->read_error)) {
            *pair = NULL;
            number = -1;
        } else {
            run->read_error.status = VG_OK;
        }
        run->next = *pair ? number + 1 : -1;
    } else {
        number = -1;
    }
    pthread_mutex_unlock(&run->reading);
    if (!*pair) {
        pthread_mutex_lock(&run->lock);
        run->source_ended = true;
        unlock_changed(run);
    }
    return number;
}

static enum vg_status develop(struct hand *hand, int64_t number, struct vg_pair *pair, struct vg_error *error)
{
    struct run *run = hand->run;
    struct place *place = place_of(run, number);
    place->slot.pair = pair;
    if (vg_slot_unpack(&place->slot, &hand->bench, number >= run->params->lead_in - 1, error))
        return error->status;
    pthread_mutex_lock(&run->lock);
    place->developed = number + 1;
    unlock_changed(run);
    return VG_OK;
}

/* `last` is the last pair that can be a neighbour. */
static enum vg_status measure(struct hand *hand, int64_t number, int64_t last, struct vg_error *error)
{
    struct run *run = hand->run;
    struct vg_history history = { 0 };
    for (int64_t other = last; other >= 0 && other >= number - VG_EVIDENCE_HISTORY; other--) {
        const struct place *place = place_of(run, other);
        if (!await(run, &place->developed, other + 1))
            return vg_fail(error, VG_INTERRUPTED, "another thread failed");
        if (other < number && !place->slot.damaged)
            history.earlier[number - other - 1] = place->slot.frame.small;
    }
    struct vg_slot *slot = &place_of(run, number)->slot;
    struct vg_prepared prepared = { number > 0 ? place_of(run, number - 1)->slot.prepared : NULL, slot->prepared,
                                    last > number ? place_of(run, last)->slot.prepared : NULL };
    if (number >= run->params->lead_in && vg_slot_measure(slot, &hand->bench, &prepared, &history, error))
        return error->status;
    vg_slot_release_pair(slot);
    return VG_OK;
}

static enum vg_status deliver(struct run *run, int64_t measured, struct vg_error *error)
{
    const struct vg_pipeline_params *params = run->params;
    enum vg_status status = VG_OK;
    pthread_mutex_lock(&run->lock);
    place_of(run, measured)->measured = measured + 1;
    while (!status && !run->error.status && !run->delivering &&
           place_of(run, run->delivered)->measured > run->delivered) {
        int64_t number = run->delivered;
        struct vg_slot *slot = &place_of(run, number)->slot;
        run->delivering = true;
        pthread_mutex_unlock(&run->lock);
        if (number >= params->lead_in)
            status = params->sink(params->context, &slot->record, &slot->packed, error);
        free(slot->packed.data);
        slot->packed = (struct vg_packed){ 0 };
        pthread_mutex_lock(&run->lock);
        run->delivering = status != VG_OK; /* after a failure, nobody delivers again */
        run->delivered++;
        pthread_cond_broadcast(&run->changed);
    }
    pthread_mutex_unlock(&run->lock);
    return status;
}

static void *work(void *argument)
{
    struct hand *hand = argument;
    struct run *run = hand->run;
    struct vg_error error;
    while (await_turn(hand)) {
        struct vg_pair *pair;
        int64_t number = read_next(run, &pair);
        int64_t due = number - run->ahead, last = pair ? number : number - 1;
        vg_bench_charge(&hand->bench, VG_STAGE_DECODE);
        if ((pair && develop(hand, number, pair, &error)) ||
            (due >= 0 && due <= last && due < run->end &&
             (measure(hand, due, last, &error) || deliver(run, due, &error))))
            fail(run, &error);
        vg_bench_charge(&hand->bench, VG_STAGE_PACK);
    }
    return NULL;
}

static void run_hands(struct run *run, struct hand *hands, int count)
{
    for (int i = 0; i < count; i++) {
        hands[i] = (struct hand){ .run = run, .number = i };
        if (vg_bench_open(&hands[i].bench, run->params->method, &run->params->source->format, &run->error))
            return;
    }
    run->error.status = VG_OK;
    int started = 0;
    while (started < count && pthread_create(&hands[started].thread, NULL, work, &hands[started]) == 0)
        started++;
    if (!started)
        vg_error_set(&run->error, VG_NO_MEMORY, "cannot start a thread");
    while (started > 0)
        pthread_join(hands[--started].thread, NULL);
}

enum vg_status vg_pipeline_run(const struct vg_pipeline_params *params, struct vg_error *error)
{
    int threads =
        vg_clamp(params->threads, 1, params->method->most_threads ? params->method->most_threads : VG_MAX_THREADS);
    if (params->count < threads)
        threads = vg_max((int)params->count, 1);
    struct run run = {
        .params = params,
        .ahead = params->no_lookahead ? 0 : vg_pipeline_reach_after(params->method),
        .end = params->count < INT64_MAX - params->lead_in ? params->lead_in + params->count : INT64_MAX,
        .ring_size = VG_EVIDENCE_HISTORY + 2 * threads + 2,
        .reading = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    run.ring = calloc(run.ring_size, sizeof *run.ring);
    struct hand *hands = calloc(threads, sizeof *hands);
    if (run.ring && hands)
        run_hands(&run, hands, threads);
    else
        vg_error_set(&run.error, VG_NO_MEMORY, "out of memory");

    for (int i = 0; run.ring && i < run.ring_size; i++)
        vg_slot_free(&run.ring[i].slot);
    for (int i = 0; hands && i < threads; i++) {
        for (int stage = 0; params->stage_cpu_s && stage < VG_STAGES; stage++)
            params->stage_cpu_s[stage] += hands[i].bench.stage_cpu_s[stage];
        vg_bench_close(&hands[i].bench);
    }
    free(run.ring);
    free(hands);
    /* The frames read before a failed read have been delivered. */
    *error = run.error.status ? run.error : run.read_error;
    return error->status;
}
