#include "tests/support/scratch.h"

#include <criterion/criterion.h>

/* The unit as it would be installed, but running the programs that were built. */
static const char *service(void)
{
    struct outcome unit = run("sed", "-E", text_of("s|=[^ ]*/vergenced |=%s |", built_path("vergenced")),
                              built_path("vergenced.service"));
    cr_assert_eq(unit.status, 0, "%s", unit.err);
    return write_text(scratch("vergenced.service"), unit.out);
}

Test(units, systemd_finds_no_fault_in_them)
{
    struct outcome outcome = run("systemd-analyze", "verify", "--man=no", "--recursive-errors=no", service(),
                                 source_path("systemd/vergenced.socket"));
    cr_expect_eq(outcome.status, 0, "%s", outcome.err);
}

Test(units, the_sandbox_scores_two_and_a_half_or_less)
{
    struct outcome outcome = run("systemd-analyze", "security", "--offline=yes", "--threshold=25", service());
    cr_expect_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
}
