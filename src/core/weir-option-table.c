#include "config.h"

#include "weir-option-table.h"

#include <glib/gi18n-lib.h>

#define MAX_SECONDS 1e9
#define MAX_RATE 1e15
#define MEMBER(kind, member)                                                                       \
  .type = WEIR_OPTION_##kind, .offset = G_STRUCT_OFFSET (WeirOptions, member)

/* clang-format off */
const WeirOption weir_option_table[] = {
  { .flag = "dir", .letter = 'd', .key = "folder", MEMBER (PATH, folder),
    .help = N_ ("Save in this folder (default: the current one)"), .value = N_ ("DIR") },
  { .flag = "jobs", .letter = 'j', MEMBER (JOBS, jobs), .least = 1, .most = WEIR_MAX_JOBS,
    .usual = WEIR_DEFAULT_JOBS,
    .help = N_ ("Downloads at once, from 1 to 256 (default: 6)"), .value = "N|auto" },
  { .flag = "per-host", MEMBER (COUNT, per_host), .least = 1, .most = WEIR_MAX_JOBS,
    .help = N_ ("Downloads at once from one host"), .value = "N" },
  { .flag = "split", MEMBER (COUNT, split), .least = 1, .most = WEIR_MAX_JOBS, .usual = 16,
    .help = N_ ("Connections for one large file; 1 never splits (default: 16)"), .value = "N" },
  { .flag = "limit-rate", MEMBER (RATE, limit_rate),
    .help = N_ ("Total speed, such as 500k or 2M"), .value = N_ ("RATE") },
  { .flag = "retries", MEMBER (COUNT, retries), .most = 1000000, .usual = 5,
    .help = N_ ("Further attempts after a temporary failure (default: 5)"), .value = "N" },
  { .flag = "wait", MEMBER (SECONDS, wait),
    .help = N_ ("Least time between starts on one host"), .value = N_ ("SECONDS") },
  { .flag = "timeout", MEMBER (SECONDS, timeout), .usual = 30,
    .help = N_ ("End an attempt after this long without data (default: 30)"),
    .value = N_ ("SECONDS") },
  { .flag = "max-time", MEMBER (SECONDS, max_time),
    .help = N_ ("End an attempt after this long in all"), .value = N_ ("SECONDS") },
  { .flag = "patience", MEMBER (SECONDS, patience), .usual = 3600,
    .help = N_ ("How long to wait for a host that stops serving (default: 3600)"),
    .value = N_ ("SECONDS") },
  { .flag = "fail-fast", MEMBER (FLAG, fail_fast),
    .help = N_ ("Stop everything at the first failure") },
  { .flag = "existing", MEMBER (EXISTING, existing),
    .help = N_ ("When a name is taken: rename (default), skip or replace"), .value = N_ ("RULE") },
  { .flag = "backup-dir", MEMBER (PATH, backup_folder),
    .help = N_ ("Move what an update replaces or removes here"), .value = N_ ("DIR") },
  { .flag = "keep-paths", MEMBER (FLAG, keep_paths), .help = N_ ("Save as host/path/name") },
  { .flag = "accept-html", MEMBER (FLAG, keep_anyway),
    .help = N_ ("Keep a web page or a message that arrives in place of the file") },
  { .flag = "ca-certificate", .key = "ca-file", MEMBER (PATH, ca_file),
    .help = N_ ("Trust these CA certificates instead of the system’s"), .value = N_ ("FILE") },
  { .flag = "netrc-file", MEMBER (PATH, netrc_file),
    .help = N_ ("Logins by host (default: ~/.netrc)"), .value = N_ ("FILE") },
  { .flag = "load-cookies", .key = "cookie-file", MEMBER (PATH, cookie_file),
    .help = N_ ("Send the cookies in a cookies.txt"), .value = N_ ("FILE") },
  { .flag = "user-agent", MEMBER (TEXT, user_agent),
    .help = N_ ("Send this user agent"), .value = N_ ("TEXT") },
  { .flag = "aws-profile", MEMBER (TEXT, aws_profile),
    .help = N_ ("Read S3 buckets with this AWS profile"), .value = N_ ("NAME") },
  { .flag = "requester-pays", MEMBER (FLAG, requester_pays),
    .help = N_ ("Accept the charges of a requester-pays bucket") },
  { 0 },
};
/* clang-format on */

static const char *const existing_names[] = { "rename", "skip", "replace" };

double
weir_option_get_number (const WeirOption *option, const WeirOptions *options)
{
  if (option->type == WEIR_OPTION_SECONDS)
    return (double) G_STRUCT_MEMBER (gint64, options, option->offset) / G_USEC_PER_SEC;
  if (option->type == WEIR_OPTION_RATE)
    return (double) G_STRUCT_MEMBER (guint64, options, option->offset);
  return G_STRUCT_MEMBER (guint, options, option->offset);
}

void
weir_option_set_number (const WeirOption *option, WeirOptions *options, double number)
{
  /* A time of 0 means none, so a tiny one must not be rounded down to that. */
  if (option->type == WEIR_OPTION_SECONDS)
    G_STRUCT_MEMBER (gint64, options, option->offset) =
        MAX ((gint64) (number * G_USEC_PER_SEC), number > 0);
  else if (option->type == WEIR_OPTION_RATE)
    G_STRUCT_MEMBER (guint64, options, option->offset) = (guint64) number;
  else
    G_STRUCT_MEMBER (guint, options, option->offset) = (guint) number;
}

char **
weir_option_find_text (const WeirOption *option, const WeirOptions *options)
{
  return option->type >= WEIR_OPTION_TEXT ? G_STRUCT_MEMBER_P (options, option->offset) : NULL;
}

gboolean
weir_option_refuse (const char *flag, const char *text, const char *expected, GError **error)
{
  g_autofree char *option = g_strconcat ("--", flag, NULL);

  /* Translators: an option such as --jobs, what it takes, and what was typed. */
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, _ ("%s takes %s, not “%s”"), option,
               expected, text);
  return FALSE;
}

/* Returns -1 unless @text is digits with a point, and perhaps one of the letters in @units, each of
 * which stands for a further factor of 1024. strtod() alone would also take "nan", hex and a sign.
 */
static double
read_decimal (const char *text, const char *units)
{
  g_autofree char *digits = g_strndup (text, strspn (text, G_CSET_DIGITS "."));
  char *end;
  double value = g_ascii_strtod (digits, &end);
  const char *rest = text + (end - digits);
  const char *unit = *rest != '\0' ? strchr (units, g_ascii_tolower (*rest)) : NULL;

  if (end == digits || rest[unit != NULL] != '\0')
    return -1;
  return unit != NULL ? value * (double) (G_GUINT64_CONSTANT (1024) << (10 * (unit - units)))
                      : value;
}

/* Returns -1 if @text is not a value of the option, and then sets what was @expected. */
static double
read_number (const WeirOption *option, const char *text, char **expected)
{
  double number = read_decimal (text, option->type == WEIR_OPTION_RATE ? "kmg" : "");
  guint64 count;

  switch (option->type)
    {
    case WEIR_OPTION_SECONDS:
      *expected = g_strdup (_ ("a number of seconds, such as 30 or 0.5"));
      return number <= MAX_SECONDS ? number : -1;
    case WEIR_OPTION_RATE:
      *expected = g_strdup (_ ("bytes a second, such as 500k or 2M"));
      return (number == 0 || number >= 1) && number <= MAX_RATE ? number : -1;
    case WEIR_OPTION_EXISTING:
      for (int i = 0; i < (int) G_N_ELEMENTS (existing_names); i++)
        if (g_ascii_strcasecmp (text, existing_names[i]) == 0)
          return i;
      /* Translators: keep the three words in English. */
      *expected = g_strdup (_ ("“rename”, “skip” or “replace”"));
      return -1;
    default:
      if (option->type == WEIR_OPTION_JOBS && g_ascii_strcasecmp (text, "auto") == 0)
        return WEIR_JOBS_AUTO;
      *expected =
          option->type == WEIR_OPTION_JOBS
              ? g_strdup (_ ("a number from 1 to 256, or “auto”"))
              : g_strdup_printf (_ ("a whole number from %u to %u"), option->least, option->most);
      return g_ascii_string_to_unsigned (text, 10, option->least, option->most, &count, NULL)
                 ? (double) count
                 : -1;
    }
}

gboolean
weir_option_parse (const WeirOption *option, WeirOptions *options, const char *text, GError **error)
{
  g_autofree char *expected = NULL;
  double number = read_number (option, text, &expected);

  if (number < 0)
    return weir_option_refuse (option->flag, text, expected, error);
  weir_option_set_number (option, options, number);
  return TRUE;
}

char *
weir_option_format_number (const WeirOption *option, const WeirOptions *options)
{
  double number = weir_option_get_number (option, options);
  gboolean is_patience = option->offset == G_STRUCT_OFFSET (WeirOptions, patience);
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  /* With no retries, the patience is 0 unless it is given. */
  if (number == (is_patience && options->retries == 0 ? 0 : option->usual))
    return NULL;
  if (option->type == WEIR_OPTION_EXISTING)
    return g_strdup (existing_names[(int) number]);
  if (option->type == WEIR_OPTION_JOBS && number == WEIR_JOBS_AUTO)
    return g_strdup ("auto");
  return g_strdup (g_ascii_formatd (text, sizeof text, "%.15g", number));
}
