#include "weir-credentials.h"

#define SENT WEIR_CREDENTIAL_SENT
#define STRANGER WEIR_WITHHELD_FROM_STRANGER
#define CLEAR WEIR_WITHHELD_IN_CLEAR

typedef struct
{
  const char *name;
  WeirNamer named_by;
  gboolean left_tls;
  gboolean is_encrypted;
  gboolean is_on_users_host;
  /* For a credential that names the origin, the host, no host in .netrc, and the whole list. */
  WeirWithholding verdicts[4];
} Case;

/* clang-format off */
static const Case cases[] = {
  { "listed",                    WEIR_NAMED_BY_USER,     FALSE, FALSE, TRUE,  { SENT, SENT,  SENT,     SENT } },
  { "listed-and-back-from-tls",  WEIR_NAMED_BY_USER,     TRUE,  FALSE, TRUE,  { SENT, SENT,  SENT,     SENT } },
  { "redirect-to-other-host",    WEIR_NAMED_BY_REDIRECT, FALSE, TRUE,  FALSE, { SENT, SENT,  STRANGER, STRANGER } },
  { "redirect-to-other-port",    WEIR_NAMED_BY_REDIRECT, FALSE, TRUE,  TRUE,  { SENT, SENT,  SENT,     STRANGER } },
  { "redirect-out-of-tls",       WEIR_NAMED_BY_REDIRECT, TRUE,  FALSE, TRUE,  { SENT, CLEAR, CLEAR,    CLEAR } },
  { "redirect-back-into-tls",    WEIR_NAMED_BY_REDIRECT, TRUE,  TRUE,  FALSE, { SENT, SENT,  STRANGER, STRANGER } },
  { "page-to-third-host",        WEIR_NAMED_BY_PAGE,     FALSE, TRUE,  FALSE, { SENT, SENT,  STRANGER, STRANGER } },
  { "page-link-that-stays-put",  WEIR_NAMED_BY_PAGE,     FALSE, FALSE, TRUE,  { SENT, SENT,  STRANGER, STRANGER } },
  { "page-out-of-tls",           WEIR_NAMED_BY_PAGE,     TRUE,  FALSE, TRUE,  { SENT, CLEAR, CLEAR,    CLEAR } },
};
/* clang-format on */

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  WeirRoute route = { .provenance = { .named_by = test->named_by, .left_tls = test->left_tls },
                      .is_encrypted = test->is_encrypted,
                      .is_on_users_host = test->is_on_users_host };

  for (WeirCredential credential = 0; credential < G_N_ELEMENTS (test->verdicts); credential++)
    g_assert_cmpint (weir_credential_decide (credential, &route), ==, test->verdicts[credential]);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/credentials/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
