#include "daemon/webhooks/post.h"

#include "core/util/address.h"
#include "daemon/digest.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <time.h>

enum { TIMEOUT_S = 15 };

struct transfer {
    const struct vg_post *post;
    char *host;
    bool refused, allowed; /* whether any of the host's addresses was */
};

/* The rules apply to the address that is connected to, whatever the name resolved to earlier. */
static curl_socket_t open_if_allowed(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    struct transfer *transfer = context;
    if (!vg_address_is_allowed(&address->addr, transfer->host, transfer->post->allowed_hosts)) {
        transfer->refused = true;
        return CURL_SOCKET_BAD;
    }

    transfer->allowed = true;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

static int is_cancelled(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send, curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    const struct transfer *transfer = context;
    return *transfer->post->give_up;
}

/* Only the status matters, so the transfer ends at the first byte of a body. */
static size_t refuse_body(const void *bytes, size_t size, size_t count, void *context)
{
    (void)bytes, (void)size, (void)count, (void)context;
    return 0;
}

static enum vg_status add_headers(const struct vg_post *post, struct curl_slist **headers, struct vg_error *error)
{
    long long now_s = time(NULL);
    char *signed_text, digest[VG_SHA256_SIZE], timestamp[64], signature[128];
    if (asprintf(&signed_text, "%lld.%s", now_s, post->body) < 0)
        return vg_fail_memory(error);

    enum vg_status status = vg_digest_sign(post->secret, signed_text, digest, error);
    free(signed_text);
    if (status)
        return status;

    snprintf(timestamp, sizeof timestamp, "Vergence-Timestamp: %lld", now_s);
    snprintf(signature, sizeof signature, "Vergence-Signature: sha256=%s", digest);
    const char *const lines[] = { "Content-Type: application/json", "Expect:", timestamp, signature, NULL };
    for (const char *const *line = lines; *line; line++) {
        struct curl_slist *longer = curl_slist_append(*headers, *line);
        if (!longer)
            return vg_fail_memory(error);
        *headers = longer;
    }
    return VG_OK;
}

static enum vg_status perform(CURL *curl, struct transfer *transfer, struct vg_error *error)
{
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, transfer->post->body);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "vergenced");
    curl_easy_setopt(curl, CURLOPT_PROXY, ""); /* a proxy would connect where the rules cannot see */
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_S);

    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_if_allowed);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_cancelled);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, refuse_body);
    CURLcode result = curl_easy_perform(curl);

    long code = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);

    if (code / 100 == 2)
        return VG_OK;
    if (code)
        return vg_fail(error, VG_UNAVAILABLE, "%s answered %ld%s", transfer->host, code,
                       code / 100 == 3 ? ", and redirects are not followed" : "");
    if (transfer->refused && !transfer->allowed)
        return vg_fail(error, VG_ADDRESS_REFUSED, "%s has no address that is allowed", transfer->host);
    return vg_fail(error, VG_UNAVAILABLE, "%s: %s", transfer->host, curl_easy_strerror(result));
}

enum vg_status vg_post_send(const struct vg_post *post, struct vg_error *error)
{
    struct transfer transfer = { .post = post };
    struct curl_slist *headers = NULL;
    CURLU *url = curl_url();
    CURL *curl = curl_easy_init();

    enum vg_status status = url && curl ? add_headers(post, &headers, error) : vg_fail_memory(error);
    if (!status &&
        (curl_url_set(url, CURLUPART_URL, post->url, 0) || curl_url_get(url, CURLUPART_HOST, &transfer.host, 0)))
        status = vg_fail(error, VG_ADDRESS_REFUSED, "the webhook's URL is malformed");
    if (!status) {
        curl_easy_setopt(curl, CURLOPT_CURLU, url);
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
        status = perform(curl, &transfer, error);
    }

    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    curl_free(transfer.host);
    curl_url_cleanup(url);
    return status;
}
