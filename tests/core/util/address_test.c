/* The rules are tested as functions: nothing here connects. */
#include "core/util/address.h"

#include "core/util/arithmetic.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const char *const rtsp[] = { "rtsp", NULL };

Test(address, loopback_and_lan_pass_and_link_local_fails_in_every_spelling)
{
    static const struct {
        const char *url;
        enum vg_status status;
    } cases[] = {
        { "rtsp://127.0.0.1:8554/a", VG_OK },
        { "RTSP://user:p%40ss@192.168.1.20/a?b=c", VG_OK },
        { "rtsp://[::1]/a", VG_OK },
        { "rtsp://camera.example/a", VG_OK },
        { "rtsp://169.253.255.255/", VG_OK },
        { "rtsp://169.254.7.9/", VG_ADDRESS_REFUSED },
        { "rtsp://2851997449/", VG_ADDRESS_REFUSED },
        { "rtsp://0xa9.0376.7.9/", VG_ADDRESS_REFUSED },
        { "rtsp://[::ffff:169.254.7.9]/", VG_ADDRESS_REFUSED },
        { "rtsp://[64:ff9b::a9fe:709]/", VG_ADDRESS_REFUSED },
        { "rtsp://10.0.0.1@169.254.7.9/", VG_ADDRESS_REFUSED },
        { "rtsp://[fe80::1]/", VG_ADDRESS_REFUSED },
        { "rtsp://[ff02::1]/", VG_ADDRESS_REFUSED },
        { "rtsp://239.1.2.3/", VG_ADDRESS_REFUSED },
        { "rtsp://0/", VG_ADDRESS_REFUSED },
        { "rtsp://[::]/", VG_ADDRESS_REFUSED },
        { "rtsp://%31%36%39.254.7.9/", VG_BAD_OPTION },
        { "rtsp:///a", VG_BAD_OPTION },
        { "rtsp://a b/", VG_BAD_OPTION },
        { "http://127.0.0.1/", VG_BAD_OPTION },
    };
    struct vg_error error;
    for (size_t i = 0; i < VG_COUNT(cases); i++)
        cr_expect(vg_url_check(cases[i].url, rtsp, NULL, &error) == cases[i].status, "%s", cases[i].url);
}

Test(address, a_list_narrows_the_hosts_and_cannot_widen_them)
{
    static const struct {
        const char *allowed, *host;
        bool passes;
    } cases[] = {
        { "10.1.0.0/17", "10.1.127.255", true }, { "10.1.0.0/17", "10.1.128.0", false },
        { "10.1.0.0/17", "127.0.0.1", false },   { "10.1.0.0/", "10.1.0.0", false },
        { "fd12::/16", "[fd12::9]", true },      { "fd12::/16", "[fd13::9]", false },
        { "Rig.Example", "rig.example", true },  { "rig.example", "rig.example.net", false },
        { "0.0.0.0/0", "169.254.7.9", false },   { "169.254.7.9", "169.254.7.9", false },
    };
    struct vg_error error;
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        const char *const allowed[] = { cases[i].allowed, NULL };
        bool passes = vg_url_check(text_of("rtsp://%s/a", cases[i].host), rtsp, allowed, &error) == VG_OK;
        cr_expect(passes == cases[i].passes, "%s under %s", cases[i].host, cases[i].allowed);
    }
}

Test(address, pinning_puts_an_allowed_address_in_place_of_the_name)
{
    char *pinned;
    struct vg_error error;
    cr_assert(vg_url_pin("rtsp://u:p@localhost:8554/localhost", NULL, &pinned, &error) == VG_OK, "%s", error.detail);
    cr_expect_str_eq(pinned, "rtsp://u:p@127.0.0.1:8554/localhost");
    free(pinned);
    cr_assert(vg_url_pin("rtsp://[0::1]:9/a", NULL, &pinned, &error) == VG_OK, "%s", error.detail);
    cr_expect_str_eq(pinned, "rtsp://[::1]:9/a");
    free(pinned);
    const char *const allowed[] = { "10.0.0.0/8", NULL };
    cr_expect(vg_url_pin("rtsp://localhost/", allowed, &pinned, &error) == VG_ADDRESS_REFUSED);
}

Test(address, masking_hides_secrets_and_keeps_the_rest)
{
    static const char *const cases[][2] = {
        { "rtsp://rig:554/3d", "rtsp://rig:554/3d" },
        { "rtsp://ann@rig:554/3d", "rtsp://ann@rig:554/3d" },
        { "rtsp://ann:s3cret@rig/3d", "rtsp://ann:***@rig/3d" },
        { "rtsp://rig/3d?channel=1&token=s3cret", "rtsp://rig/3d?channel=1&token=***" },
        { "rtsp://rig:554/3d?password=s3@cret&channel=1", "rtsp://rig:***&channel=1" },
        { "rtsp://rig/3d?s3cret", "rtsp://rig/3d?***" },
        { "rtsp://rig/user=ann&Password=s3cret&channel=1", "rtsp://rig/user=ann&Password=***&channel=1" },
        { "rtsp://rig/user=ann&pwd=s3cret&channel=1", "rtsp://rig/user=ann&pwd=***&channel=1" },
        { "rtsp://rig/3d/token=s3cret", "rtsp://rig/3d/token=***" },
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        char *masked = vg_url_redact(cases[i][0]);
        cr_expect_str_eq(masked, cases[i][1]);
        free(masked);
    }
}

Test(address, only_the_origin_of_a_url_is_shown)
{
    static const char *const cases[][2] = {
        { "rtsp://rig:554", "rtsp://rig:554" },
        { "https://hooks.example/", "https://hooks.example/" },
        { "https://hooks.example/services/T01/s3cret", "https://hooks.example/***" },
        { "https://s3cret@hooks.example?s3cret", "https://***@hooks.example/***" },
        { "https://hooks.example/ann@s3cret", "https://hooks.example/***" },
        { "rtsp://ann:s3cret@[::1]:554#s3cret", "rtsp://***@[::1]:554/***" },
        { "s3cret", "***" },
    };
    for (size_t i = 0; i < VG_COUNT(cases); i++) {
        char *shown = vg_url_origin_only(cases[i][0]);
        cr_expect_str_eq(shown, cases[i][1]);
        free(shown);
    }
}

Test(address, no_password_survives_masking_or_a_refusal_whatever_it_holds)
{
    static const char marks[] = "@/:?#&=% [";
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        char password[10] = { 0 };
        for (int i = 0; i < 9; i++)
            password[i] = i % 2 ? marks[random_below(&seed, sizeof marks - 1)] : 'Z';
        const char *url = text_of("rtsp://ann:%s@rig/3d", password);
        char *masked = vg_url_redact(url);
        cr_expect(!strchr(masked, 'Z'), "%s became %s", url, masked);
        free(masked);
        struct vg_error error;
        if (vg_url_check(url, rtsp, (const char *const[]){ "rig", NULL }, &error))
            cr_expect(!strchr(error.detail, 'Z'), "%s gave: %s", url, error.detail);
    }
}
