#include "api/http/request/document.h"

#include "api/sha256.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <unistd.h>

enum { MAX_MEMORY_BYTES = 1 << 20 };

struct vg_document {
    const char *folder;
    FILE *stream; /* what the writer sees */
    FILE *sink;   /* writes to `bytes`, or to the file */
    char *bytes;
    size_t bytes_size, size;
    int failure; /* an errno */
    gnutls_hash_hd_t hash;
    char digest[VG_SHA256_SIZE];
};

static FILE *open_unlinked(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.reply-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return NULL;
    unlink(path);

    FILE *stream = fdopen(file, "w");
    if (!stream)
        close(file);
    return stream;
}

static bool spill_to_file(struct vg_document *document)
{
    FILE *file = open_unlinked(document->folder);
    if (!file)
        return false;

    bool copied = fclose(document->sink) == 0 && fwrite(document->bytes, 1, document->size, file) == document->size;
    document->sink = file;
    free(document->bytes);
    document->bytes = NULL;
    return copied;
}

static ssize_t on_write(void *context, const char *bytes, size_t size)
{
    struct vg_document *document = context;
    if (document->failure)
        return 0;

    bool must_spill = document->size <= MAX_MEMORY_BYTES && document->size + size > MAX_MEMORY_BYTES;
    if ((must_spill && !spill_to_file(document)) || fwrite(bytes, 1, size, document->sink) != size) {
        document->failure = errno;
        return 0;
    }

    gnutls_hash(document->hash, bytes, size);
    document->size += size;
    return (ssize_t)size;
}

struct vg_document *vg_document_open(const char *folder)
{
    struct vg_document *document = calloc(1, sizeof *document);
    if (!document)
        return NULL;

    document->folder = folder;
    document->sink = open_memstream(&document->bytes, &document->bytes_size);
    document->stream = fopencookie(document, "w", (cookie_io_functions_t){ .write = on_write });
    if (document->sink && document->stream && gnutls_hash_init(&document->hash, GNUTLS_DIG_SHA256) == 0)
        return document;

    vg_document_close(document);
    return NULL;
}

FILE *vg_document_stream(struct vg_document *document)
{
    return document->stream;
}

enum vg_status vg_document_finish(struct vg_document *document, struct vg_error *error)
{
    fflush(document->stream);
    if (document->failure || fflush(document->sink) != 0) {
        errno = document->failure ? document->failure : errno;
        return vg_fail_errno(error, "cannot hold the reply in %s", document->folder);
    }

    vg_sha256_output(document->hash, document->digest);
    return VG_OK;
}

const char *vg_document_digest(const struct vg_document *document)
{
    return document->digest;
}

struct MHD_Response *vg_document_response(struct vg_document *document)
{
    struct MHD_Response *response;
    if (document->size > MAX_MEMORY_BYTES) {
        int file = fcntl(fileno(document->sink), F_DUPFD_CLOEXEC, 0);
        response = file < 0 ? NULL : MHD_create_response_from_fd64(document->size, file);
        if (!response && file >= 0)
            close(file);
        return response;
    }

    fclose(document->sink);
    document->sink = NULL;
    response = MHD_create_response_from_buffer_with_free_callback(document->size, document->bytes, free);
    if (response)
        document->bytes = NULL;
    return response;
}

void vg_document_close(struct vg_document *document)
{
    document->failure = ECANCELED; /* discards what is still buffered */
    if (document->stream)
        fclose(document->stream);
    if (document->sink)
        fclose(document->sink);
    if (document->hash)
        gnutls_hash_deinit(document->hash, NULL);

    free(document->bytes);
    free(document);
}
