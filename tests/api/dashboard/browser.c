#include "tests/api/dashboard/browser.h"

#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <unistd.h>

enum { MAX_WORDS = 16 };

void require_browser(void)
{
    if (access(source_path("node_modules/playwright-core"), F_OK) != 0)
        cr_skip_test("the browser tests need what scripts/test installs");
}

struct scene box_at(double disparity_percent)
{
    return (struct scene){
        .width = 320, .height = 180, .backdrop_percent = 1.5, .boxes = { { 0.3, 0.2, 0.4, 0.5, disparity_percent } }
    };
}

void browser_run_with(struct daemon *daemon, const char *script, const char *const *inputs)
{
    daemon_start(daemon);

    const char *words[MAX_WORDS] = { "node", source_path(text_of("tests/api/dashboard/%s", script)), daemon->url,
                                     daemon->token };
    for (int count = 4; *inputs; count++) {
        cr_assert_lt(count, MAX_WORDS - 1);
        words[count] = *inputs++;
    }

    struct outcome outcome = run_words(words);
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
    daemon_stop(daemon);
}
