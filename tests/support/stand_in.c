#include "tests/support/stand_in.h"

#include "api/protocol/protocol.h"
#include "tests/support/records.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static void write_message(const char *name, enum vg_message_type type, const char *json)
{
    FILE *file = fopen(scratch("worker/%s", name), "we");
    struct vg_error error;
    cr_assert(file && !vg_message_send(file, type, json_loads(json, 0, NULL), &error));
    fclose(file);
}

static void write_frames(struct footage footage)
{
    FILE *file = fopen(scratch("worker/frames"), "we");
    struct vg_packed_pictures pictures = { calloc(1, footage.picture_bytes + 1), footage.picture_bytes };
    struct vg_error error;
    bool written = file && pictures.data;

    for (int i = 0; written && i < footage.frames; i++) {
        struct vg_record record = record_of_planes(i, -3.5F, i < footage.frames / 2, 0);
        record.moment.received_s = (double)time(NULL);
        written = !vg_message_send_frame(file, &record, &pictures, &error);
    }
    free(pictures.data);
    cr_assert(written);

    write_text(scratch("worker/sizes"), text_of("%d %ld\n", footage.frames, ftell(file) / footage.frames));
    fclose(file);
}

void stand_in_set_input(const char *input, int frames)
{
    write_message("input", VG_MESSAGE_INPUT,
                  text_of("{\"input\": %s, \"warnings\": [], \"frames_total\": %d,"
                          " \"plan\": {\"rate\": 23.976023976023978}}",
                          input, frames));
}

void stand_in_start(struct daemon *daemon, struct footage footage)
{
    mkdir(scratch("worker"), 0700);
    mkdir(scratch("media"), 0700);
    write_frames(footage);

    write_message("heartbeat", VG_MESSAGE_HEARTBEAT, "{}");
    write_message("progress", VG_MESSAGE_PROGRESS, "{\"done\": 3, \"total\": 8}");
    stand_in_set_input("{\"frame_rate\": 25}", footage.frames);
    write_message("finished", VG_MESSAGE_DONE, "{}");
    write_message("truncated", VG_MESSAGE_FAILED, "{\"code\": \"truncated\", \"detail\": \"it ends here\"}");
    write_message("live", VG_MESSAGE_SIGNAL, "{\"signal\": \"live\", \"frames_dropped\": 3}");

    write_text(scratch("worker/tasks"), "");
    cr_assert(symlink(source_path("tests/support/stand_in.sh"), scratch("worker/vergence")) == 0);

    const char **word = daemon->words;
    while (*word)
        word++;
    const char *const more[] = { "--worker-program", scratch("worker/vergence"), "--media-root", scratch("media") };
    memcpy(word, more, sizeof more);

    daemon_start(daemon);
}

const char *stand_in_request(const char *script, const char *members)
{
    return text_of("{\"clip\": \"%s\", \"name\": \"%s\"%s}", scratch("media/clip.mov"), script, members);
}

const char *stand_in_submit(const struct daemon *daemon, const char *script)
{
    return daemon_submit(daemon, .json = stand_in_request(script, ""));
}

void open_gate(const char *name)
{
    write_text(scratch("worker/%s", name), "");
}

const json_t *stand_in_tasks(int at_least)
{
    static json_t *tasks;
    for (int tries = 0;; poll_delay(&tries, "a worker to start")) {
        json_decref(tasks);
        tasks = json_array();
        for (const char *line = read_text(scratch("worker/tasks")), *end; (end = strchr(line, '\n')); line = end + 1)
            json_array_append_new(tasks, json_loadb(line, end - line, 0, NULL));
        if ((int)json_array_size(tasks) >= at_least)
            return tasks;
    }
}

void await_no_workers(void)
{
    int tries = 0;
    char *next = (char *)read_text(scratch("worker/pids"));

    /* A zombie has no working folder. */
    for (long pid; (pid = strtol(next, &next, 10));)
        while (access(text_of("/proc/%ld/cwd", pid), F_OK) == 0)
            poll_delay(&tries, "a worker to end");
}

json_t *await_frames(const struct daemon *daemon, const char *id, int count)
{
    for (int tries = 0;; poll_delay(&tries, "frames")) {
        json_t *job = daemon_get(daemon, "/v1/jobs/%s", id);
        if (number_at(job, "progress.frames_done") >= count)
            return job;
        cr_assert(!*text_at(job, "ended_at"), "the job has ended: %s", text_at(job, "error.detail"));
    }
}

json_t *await_text(const struct daemon *daemon, const char *id, const char *path, const char *text)
{
    for (int tries = 0;; poll_delay(&tries, text)) {
        json_t *job = daemon_get(daemon, "/v1/jobs/%s", id);
        if (strcmp(text_at(job, path), text) == 0)
            return job;
    }
}

void assert_complete(const struct daemon *daemon, const char *id, int frames)
{
    json_t *job = daemon_finish(daemon, id);
    cr_assert_str_eq(text_at(job, "state"), "done", "%s", text_at(job, "error.detail"));
    cr_assert(number_at(job, "progress.frames_done") == frames && number_at(job, "progress.frames_total") == frames);
    cr_assert(fabs(number_at(job, "summary.score") - (72.35 + 100) / 2) < 0.01);

    json_t *listed = json_at(daemon_get(daemon, "/v1/jobs/%s/frames?limit=10000", id), "frames");
    cr_assert((int)json_array_size(listed) == frames);
    for (int i = 0; i < frames; i++)
        cr_assert(number_at(json_array_get(listed, i), "source_frame") == i, "frame %d is out of place", i);
}

int count_entries(const char *folder)
{
    DIR *listing = opendir(folder);
    cr_assert(listing != NULL, "there is no %s", folder);

    int count = 0;
    for (struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

bool is_stored(const char *folder, const char *text)
{
    return run("grep", "-rqF", text, folder).status == 0;
}
