#include "tests/fuzz/views.h"

void store_records(const struct vg_record *records, int count, const struct vg_packed_pictures *pictures)
{
    struct vg_error error;
    struct vg_archive *archive;
    empty_folder(FOLDER);
    require(!vg_archive_open(&archive, FOLDER, 0, &error));

    for (int i = 0; i < count; i++)
        require(!vg_archive_append(archive, &records[i], pictures, &error));
    vg_archive_close(archive);
}

int count_views(const struct vg_view *views)
{
    int count = 1;
    while (views[count].name)
        count++;
    return count;
}

void write_view(const struct vg_view *view, const struct vg_result *result)
{
    struct vg_error error = { 0 };
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    require(out);

    enum vg_status status = view->write(result, out, &error);
    fclose(out);

    if (accepted(status, &error) && strcmp(view->media_type, "application/json") == 0) {
        json_t *document = json_loadb(text, size, 0, NULL);
        require(document);
        json_decref(document);
    }
    require(!strstr(view->media_type, "html") || !strstr(text, "<script"));
    free(text);
}
