#include "api/http/tls.h"

#include <gnutls/gnutls.h>
#include <stdlib.h>
#include <unistd.h>

struct vg_tls {
    int references;
    gnutls_datum_t certificate, key;
    gnutls_certificate_credentials_t credentials;
    struct MHD_OptionItem options[4];
};

static enum vg_status read_pem(const char *setting, const char *path, gnutls_datum_t *pem, struct vg_error *error)
{
    if (access(path, R_OK) != 0 || gnutls_load_file(path, pem) < 0)
        return vg_fail_errno(error, "cannot read %s, %s", setting, path);
    return VG_OK;
}

static enum vg_status load(struct vg_tls *tls, const char *certificate, const char *key, struct vg_error *error)
{
    if (read_pem("tls_certificate", certificate, &tls->certificate, error) ||
        read_pem("tls_key", key, &tls->key, error))
        return error->status;

    if (gnutls_certificate_allocate_credentials(&tls->credentials) < 0)
        return vg_fail_memory(error);
    int failure =
        gnutls_certificate_set_x509_key_mem(tls->credentials, &tls->certificate, &tls->key, GNUTLS_X509_FMT_PEM);
    if (failure < 0)
        return vg_fail(error, VG_BAD_SETTING, "%s and %s are not a PEM certificate and its unencrypted key: %s",
                       certificate, key, gnutls_strerror(failure));

    tls->options[0] = (struct MHD_OptionItem){ MHD_OPTION_HTTPS_MEM_CERT, 0, tls->certificate.data };
    tls->options[1] = (struct MHD_OptionItem){ MHD_OPTION_HTTPS_MEM_KEY, 0, tls->key.data };
    tls->options[2] = (struct MHD_OptionItem){ MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1" };
    return VG_OK;
}

enum vg_status vg_tls_load(struct vg_tls **loaded, const char *certificate, const char *key, struct vg_error *error)
{
    struct vg_tls *tls = calloc(1, sizeof *tls);
    if (!tls)
        return vg_fail_memory(error);
    tls->references = 1;

    enum vg_status status = load(tls, certificate, key, error);
    if (status)
        vg_tls_release(tls);
    else
        *loaded = tls;
    return status;
}

const struct MHD_OptionItem *vg_tls_options(const struct vg_tls *tls)
{
    return tls->options;
}

struct vg_tls *vg_tls_attach(struct vg_tls *tls, struct MHD_Connection *connection)
{
    gnutls_session_t session = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
    gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, tls->credentials);
    tls->references++;
    return tls;
}

void vg_tls_release(struct vg_tls *tls)
{
    if (!tls || --tls->references)
        return;

    if (tls->credentials)
        gnutls_certificate_free_credentials(tls->credentials);
    gnutls_free(tls->certificate.data);
    gnutls_free(tls->key.data);
    free(tls);
}
