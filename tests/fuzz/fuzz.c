/* VG_FUZZ_TARGET names the target; without it, the program lists them. Seeds go to the folder VG_FUZZ_SEEDS, and
 * scratch files to the working directory. */
#include "tests/fuzz/fuzz.h"

#include "api/options/options.h"
#include "core/util/arithmetic.h"

#include <dirent.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct target *const targets[] = {
    &options_target, &form_target,      &url_target,         &settings_target, &profile_target, &ratings_target,
    &model_target,   &features_target,  &timecode_target,    &sequence_target, &headers_target, &clip_target,
    &plan_target,    &protocol_target,  &records_target,     &pictures_target, &part_target,    &package_target,
    &tracks_target,  &subtitles_target, &corrections_target, &render_target,   &range_target,   &edit_target,
    &waivers_target, &spatial_target,
};
static const struct target *chosen;

bool accepted(enum vg_status status, const struct vg_error *error)
{
    require(status != VG_NO_MEMORY);
    require(!status || *error->detail);
    return !status;
}

void take_bytes(struct input *input, void *bytes, size_t size)
{
    size_t available = size < input->size ? size : input->size;
    memset(bytes, 0, size);
    memcpy(bytes, input->data, available);

    input->data += available;
    input->size -= available;
}

uint8_t take_byte(struct input *input)
{
    uint8_t byte;
    take_bytes(input, &byte, 1);
    return byte;
}

char *take_text(struct input *input)
{
    const uint8_t *end = memchr(input->data, '\f', input->size);
    size_t length = end ? (size_t)(end - input->data) : input->size;

    char *text = calloc(length + 1, 1);
    require(text);
    take_bytes(input, text, length);
    take_byte(input);
    return text;
}

json_t *take_options(struct input *input, unsigned scopes)
{
    json_t *options = json_object();
    char *text = take_text(input);

    for (char *rest = text, *value; (value = strsep(&rest, "\n"));) {
        struct vg_error error = { 0 };
        const char *name = strsep(&value, "=");
        accepted(vg_options_set_text(options, scopes, name, value, &error), &error);
    }

    free(text);
    return options;
}

FILE *seed_open(void)
{
    static int count;
    const char *folder = getenv("VG_FUZZ_SEEDS");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%d", folder ? folder : ".", count++);
    FILE *file = fopen(path, "we");
    require(file);
    return file;
}

void seed_bytes(const void *bytes, size_t size)
{
    FILE *file = seed_open();
    require(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    unlink(path); /* some file systems flush a file that is rewritten in place */
    FILE *file = fopen(path, "we");
    require(file);
    require(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void empty_folder(const char *path)
{
    mkdir(path, 0700);
    DIR *folder = opendir(path);
    require(folder);

    for (const struct dirent *entry; (entry = readdir(folder));)
        unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("VG_FUZZ_TARGET");
    for (size_t i = 0; i < VG_COUNT(targets); i++) {
        if (!name)
            puts(targets[i]->name);
        else if (strcmp(name, targets[i]->name) == 0)
            chosen = targets[i];
    }

    if (name && !chosen)
        fprintf(stderr, "there is no target \"%s\"\n", name);
    if (!chosen)
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);

    chosen->start();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->run(&(struct input){ data, size });
    return 0;
}
