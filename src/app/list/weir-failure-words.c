#include "config.h"

#include "weir-failure-words.h"

#include <glib/gi18n-lib.h>

char *
weir_failure_words_count (WeirCause cause, guint count)
{
  switch (cause)
    {
    case WEIR_CAUSE_NOT_FOUND:
      return g_strdup_printf (ngettext ("%'u not found", "%'u not found", count), count);
    case WEIR_CAUSE_FORBIDDEN:
      return g_strdup_printf (ngettext ("%'u forbidden", "%'u forbidden", count), count);
    case WEIR_CAUSE_SIGN_IN:
      return g_strdup_printf (ngettext ("%'u needs a sign-in", "%'u need a sign-in", count), count);
    case WEIR_CAUSE_EXPIRED:
      return g_strdup_printf (ngettext ("%'u link expired", "%'u links expired", count), count);
    case WEIR_CAUSE_BUSY:
      return g_strdup_printf (ngettext ("%'u server busy", "%'u server busy", count), count);
    case WEIR_CAUSE_SERVER_ERROR:
      return g_strdup_printf (ngettext ("%'u server error", "%'u server errors", count), count);
    case WEIR_CAUSE_NETWORK:
      return g_strdup_printf (ngettext ("%'u connection failed", "%'u connections failed", count),
                              count);
    case WEIR_CAUSE_CERTIFICATE:
      return g_strdup_printf (
          ngettext ("%'u untrusted certificate", "%'u untrusted certificates", count), count);
    case WEIR_CAUSE_WRONG_CONTENT:
      return g_strdup_printf (ngettext ("%'u was not the file", "%'u were not the file", count),
                              count);
    case WEIR_CAUSE_CHECKSUM:
      return g_strdup_printf (ngettext ("%'u wrong checksum", "%'u wrong checksums", count), count);
    case WEIR_CAUSE_NO_SPACE:
      return g_strdup_printf (
          ngettext ("%'u too large for the drive", "%'u too large for the drive", count), count);
    case WEIR_CAUSE_CONFLICT:
      return g_strdup_printf (ngettext ("%'u conflict", "%'u conflicts", count), count);
    case WEIR_CAUSE_INCOMPLETE_LISTING:
      return g_strdup_printf (ngettext ("%'u incomplete listing", "%'u incomplete listings", count),
                              count);
    case WEIR_CAUSE_NONE:
      return g_strdup_printf (ngettext ("%'u cancelled", "%'u cancelled", count), count);
    case WEIR_CAUSE_OTHER:
    default:
      return g_strdup_printf (ngettext ("%'u other failure", "%'u other failures", count), count);
    }
}

const char *
weir_failure_words_advise (WeirCause cause)
{
  static const char *const advice[WEIR_N_CAUSES] = {
    [WEIR_CAUSE_NOT_FOUND] = N_ ("Check the links, or ask for a newer list."),
    [WEIR_CAUSE_FORBIDDEN] = N_ ("The server denies access. Signing in may help."),
    [WEIR_CAUSE_SIGN_IN] = N_ ("The server wants a password, a token or your browser’s cookies."),
    [WEIR_CAUSE_EXPIRED] = N_ ("Get a fresh list and open it here. What is done stays done."),
    [WEIR_CAUSE_BUSY] = N_ ("Try again, with fewer at once or with Auto."),
    [WEIR_CAUSE_SERVER_ERROR] = N_ ("The fault is the server’s. Try again later."),
    [WEIR_CAUSE_NETWORK] = N_ ("Check the network, and try again."),
    [WEIR_CAUSE_CERTIFICATE] =
        N_ ("If the server has its own CA certificate, choose it in Preferences."),
    [WEIR_CAUSE_WRONG_CONTENT] =
        N_ ("Usually a sign-in or error page. Each row quotes it, and its menu has Keep Anyway."),
    [WEIR_CAUSE_CHECKSUM] =
        N_ ("The file differs from what the list says. Retry once, then tell its provider."),
    [WEIR_CAUSE_NO_SPACE] = N_ ("Free some space or choose another folder, and try again."),
    [WEIR_CAUSE_CONFLICT] = N_ (
        "Your file and the server’s differ, and both are kept. Choose Keep Mine or Use the Server’s."),
    [WEIR_CAUSE_INCOMPLETE_LISTING] =
        N_ ("The source may have more files than Weir found. Each row gives its reason."),
    [WEIR_CAUSE_NONE] = N_ ("Retry brings them back."),
    [WEIR_CAUSE_OTHER] = N_ ("Each row gives its reason."),
  };

  return _ (advice[cause]);
}
