#include "api/http/request/document.h"

#include "api/sha256.h"
#include "core/util/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_MEMORY_BYTES = 1 << 20,   /* of one body, while the disk has room */
    MAX_OVERFLOW_BYTES = 1 << 29, /* of all the bodies that a full disk keeps in memory; a film's are about 50 MB */
};

static _Atomic size_t overflow_bytes;

/* A body in memory, which can outlive its document. */
struct buffer {
    char *bytes;
    size_t size;
    size_t counted; /* in `overflow_bytes` */
};

struct vg_document {
    const char *folder;
    FILE *stream; /* what the writer sees */
    size_t size;

    /* The body is in `buffer`, written through `memory`, unless it is in `file`. */
    struct buffer *buffer;
    FILE *memory;
    int file; /* a descriptor, or -1 */
    bool disk_is_full;

    int failure; /* an errno */
    gnutls_hash_hd_t hash;
    char digest[VG_SHA256_SIZE];
};

static void free_buffer(void *context)
{
    struct buffer *buffer = context;
    overflow_bytes -= buffer->counted;
    free(buffer->bytes);
    free(buffer);
}

static bool open_memory(struct vg_document *document)
{
    document->buffer = calloc(1, sizeof *document->buffer);
    document->memory = document->buffer ? open_memstream(&document->buffer->bytes, &document->buffer->size) : NULL;
    return document->memory;
}

static void close_memory(struct vg_document *document)
{
    if (document->memory)
        fclose(document->memory);
    if (document->buffer)
        free_buffer(document->buffer);
    document->memory = NULL;
    document->buffer = NULL;
}

static void close_file(struct vg_document *document)
{
    if (document->file >= 0)
        close(document->file);
    document->file = -1;
}

static bool append_to_file(int file, const char *bytes, size_t size)
{
    errno = ENOSPC; /* a short write sets no errno, and means a full disk */
    return write(file, bytes, size) == (ssize_t)size;
}

static bool append_to_memory(struct vg_document *document, const char *bytes, size_t size)
{
    if (document->disk_is_full) {
        document->buffer->counted += size;
        overflow_bytes += size;
        if (overflow_bytes > MAX_OVERFLOW_BYTES) {
            errno = ENOSPC;
            return false;
        }
    }
    return fwrite(bytes, 1, size, document->memory) == size;
}

/* After a failure the body is still in memory. */
static bool move_to_file(struct vg_document *document)
{
    char path[PATH_MAX];
    document->file = mkostemp(vg_path_join(path, document->folder, ".reply-XXXXXX"), O_CLOEXEC);
    if (document->file < 0)
        return false;
    unlink(path);

    if (fflush(document->memory) != 0 || !append_to_file(document->file, document->buffer->bytes, document->size)) {
        close_file(document);
        return false;
    }
    close_memory(document);
    return true;
}

static bool move_to_memory(struct vg_document *document)
{
    /* One byte more, since a mapping cannot be empty. */
    void *body = mmap(NULL, document->size + 1, PROT_READ, MAP_PRIVATE, document->file, 0);
    if (body == MAP_FAILED)
        return false;

    bool moved = open_memory(document) && append_to_memory(document, body, document->size);
    munmap(body, document->size + 1);
    close_file(document);
    return moved;
}

static bool append(struct vg_document *document, const char *bytes, size_t size)
{
    if (document->file < 0 && !document->disk_is_full && document->size + size > MAX_MEMORY_BYTES)
        document->disk_is_full = !move_to_file(document);

    if (document->file >= 0) {
        if (append_to_file(document->file, bytes, size))
            return true;
        document->disk_is_full = true;
        if (!move_to_memory(document))
            return false;
    }
    return append_to_memory(document, bytes, size);
}

static ssize_t on_write(void *context, const char *bytes, size_t size)
{
    struct vg_document *document = context;
    if (document->failure)
        return 0;

    if (!append(document, bytes, size)) {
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
    document->file = -1;
    document->stream = fopencookie(document, "w", (cookie_io_functions_t){ .write = on_write });
    if (document->stream && open_memory(document) && gnutls_hash_init(&document->hash, GNUTLS_DIG_SHA256) == 0)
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
    if (document->failure || (document->memory && fflush(document->memory) != 0)) {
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
    if (document->file >= 0) {
        response = MHD_create_response_from_fd64(document->size, document->file);
        if (response)
            document->file = -1;
        return response;
    }

    fclose(document->memory);
    document->memory = NULL;
    response = MHD_create_response_from_buffer_with_free_callback_cls(document->size, document->buffer->bytes,
                                                                      free_buffer, document->buffer);
    if (response)
        document->buffer = NULL;
    return response;
}

void vg_document_close(struct vg_document *document)
{
    document->failure = ECANCELED; /* discards what is still buffered */
    if (document->stream)
        fclose(document->stream);
    if (document->hash)
        gnutls_hash_deinit(document->hash, NULL);

    close_memory(document);
    close_file(document);
    free(document);
}
