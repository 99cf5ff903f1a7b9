/* The HTTP client of daemon.h: libcurl for ordinary requests, and bare sockets for the rest. */
#include "tests/support/daemon.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <curl/curl.h>
#include <math.h>
#include <netinet/in.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

enum { TIMEOUT_S = 120 };

/* Criterion runs each test in a process of its own, so these belong to one test. */
static struct stored_reply {
    struct stored_reply *next;
    char *headers, *body;
    json_t *json;
} * stored_replies;

static curl_mime *make_form(CURL *curl, const char *const *fields)
{
    curl_mime *form = curl_mime_init(curl);
    for (; *fields; fields++) {
        const char *value = strchr(*fields, '=') + 1;
        curl_mimepart *part = curl_mime_addpart(form);
        curl_mime_name(part, text_of("%.*s", (int)(value - 1 - *fields), *fields));
        if (*value == '@')
            curl_mime_filedata(part, value + 1);
        else
            curl_mime_data(part, value, CURL_ZERO_TERMINATED);
    }
    return form;
}

static struct curl_slist *make_headers(const struct daemon *daemon, const struct call *call)
{
    struct curl_slist *headers = NULL;
    const char *token = call->token ? call->token : daemon->token;
    if (*token)
        headers = curl_slist_append(headers, text_of("Authorization: Bearer %s", token));
    if (call->json)
        headers = curl_slist_append(headers, "Content-Type: application/json");
    for (const char *const *header = call->headers; *header; header++)
        headers = curl_slist_append(headers, *header);
    return headers;
}

static FILE *send_file(CURL *curl, const char *path)
{
    FILE *file = fopen(path, "re");
    struct stat status = { 0 };
    cr_assert(file && fstat(fileno(file), &status) == 0, "cannot read %s", path);

    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READDATA, file);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, (curl_off_t)status.st_size);
    return file;
}

static CURLcode perform(CURL *curl, const struct daemon *daemon, const struct call *call)
{
    struct curl_slist *headers = make_headers(daemon, call);
    curl_mime *form = call->form[0] ? make_form(curl, call->form) : NULL;
    FILE *file = call->file ? send_file(curl, call->file) : NULL;
    const char *default_method = form || file || call->json ? "POST" : "GET";
    const char *method = call->method ? call->method : default_method;

    if (form)
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    if (call->json)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->json);
    if (strcmp(method, "HEAD") == 0)
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
    if (daemon->certificate)
        curl_easy_setopt(curl, CURLOPT_CAINFO, daemon->certificate);

    curl_easy_setopt(curl, CURLOPT_URL, text_of("%s%s", daemon->url, call->path));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_S);

    CURLcode code = curl_easy_perform(curl);
    curl_mime_free(form);
    curl_slist_free_all(headers);
    if (file)
        fclose(file);
    return code;
}

struct reply daemon_send(const struct daemon *daemon, const struct call *call)
{
    struct stored_reply *entry = calloc(1, sizeof *entry);
    if (!entry)
        abort();
    entry->next = stored_replies;
    stored_replies = entry;

    size_t size, headers_size;
    FILE *body = open_memstream(&entry->body, &size), *headers = open_memstream(&entry->headers, &headers_size);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, headers);

    CURLcode code = perform(curl, daemon, call);
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    fclose(body);
    fclose(headers);

    cr_assert(code == CURLE_OK, "%s: %s\n%s", call->path, curl_easy_strerror(code), read_text(daemon->log));
    entry->json = json_loadb(entry->body, size, 0, NULL);
    return (struct reply){ (int)status, entry->headers, entry->body, size, entry->json };
}

const char *accepted_id(struct reply reply)
{
    cr_assert(reply.status == 202, "the job was answered with %d: %s", reply.status, reply.body);
    return text_at(reply.json, "id");
}

json_t *daemon_get(const struct daemon *daemon, const char *format, ...)
{
    char path[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(path, sizeof path, format, values);
    va_end(values);

    struct reply reply = daemon_call(daemon, path);
    cr_assert(reply.status == 200 && reply.json, "%s was answered with %d: %s", path, reply.status, reply.body);
    return reply.json;
}

json_t *daemon_finish(const struct daemon *daemon, const char *id)
{
    json_t *job = daemon_get(daemon, "/v1/jobs/%s?wait=%d", id, TIMEOUT_S - 10);
    cr_assert(json_is_string(json_at(job, "ended_at")), "job %s is still %s", id, text_at(job, "state"));
    return job;
}

void expect_problem(struct reply reply, int status, const char *words)
{
    bool is_problem = strcmp(header_of(reply, "Content-Type"), "application/problem+json") == 0 &&
                      number_at(reply.json, "status") == status && *text_at(reply.json, "code");
    cr_expect(reply.status == status && is_problem && strstr(text_at(reply.json, "detail"), words),
              "wanted %d with \"%s\", and got %d: %s", status, words, reply.status, reply.body);
}

const char *header_of(struct reply reply, const char *name)
{
    const char *start = text_of("\n%s: ", name), *found = strcasestr(reply.headers, start);
    const char *value = found ? found + strlen(start) : "";
    return text_of("%.*s", (int)strcspn(value, "\r"), value);
}

json_t *json_at(const json_t *value, const char *path)
{
    while (value && *path) {
        size_t length = strcspn(path, ".");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '.');
    }
    return (json_t *)value;
}

const char *text_at(const json_t *value, const char *path)
{
    const char *text = json_string_value(json_at(value, path));
    return text ? text : "";
}

double number_at(const json_t *value, const char *path)
{
    value = json_at(value, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

int daemon_connect(const struct daemon *daemon, const char *text)
{
    struct sockaddr_in address = { .sin_family = AF_INET,
                                   .sin_port = htons(daemon->port),
                                   .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){ .tv_sec = TIMEOUT_S }, sizeof(struct timeval));

    bool sent = connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
                send(connection, text, strlen(text), MSG_NOSIGNAL) == (ssize_t)strlen(text);
    cr_assert(sent, "cannot reach the daemon");
    return connection;
}

int daemon_begin(const struct daemon *daemon, const char *method, const char *path, const char *headers)
{
    return daemon_connect(daemon, text_of("%s %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n",
                                          method, path, daemon->token, headers));
}

const char *read_until(int socket, const char *text)
{
    const char *received = "";
    char piece[1 << 16];
    ssize_t size = 0;
    while (!(text && strstr(received, text)) && (size = recv(socket, piece, sizeof piece, 0)) > 0)
        received = text_of("%s%.*s", received, (int)size, piece);

    cr_assert(text ? size > 0 : size == 0, "%s did not come after: %s", text ? text : "the end", received);
    return received;
}
