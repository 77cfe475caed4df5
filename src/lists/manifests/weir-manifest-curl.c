/* This file reads a config file for curl -K. The Nth output belongs to the Nth URL, whichever of
 * the two comes first. */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-manifest.h"
#include "weir-url.h"

#define OPTION "^[ \t]*(--|)"
#define VALUE "[ \t]*[=: \t][ \t]*\"?"

typedef struct
{
  GQueue urls;   /* (owned) */
  GQueue names;  /* (owned) A name is NULL where the URL's own name is wanted. */
  GArray *lines; /* (owned) Each guint64 is the line number of one of the @urls. */
  char *folder;  /* (owned) (nullable) */
} Config;

/* A curl config has a "url" option, and every line with a URL is an option that takes a URL. */
static gboolean
is_text (const char *sample)
{
  GRegexCompileFlags flags =
      G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_NEWLINE_ANYCRLF;

  return strcasestr (sample, "url") != NULL &&
         g_regex_match_simple (OPTION "url" VALUE
                                      "([a-z]+://|[a-z0-9-]+(\\.[a-z0-9-]+)+([:/\"]|$))",
                               sample, flags, 0) &&
         !g_regex_match_simple ("^(?![ \t]*(#|-[exHA]|(--|)(url|referer|header|user-agent|"
                                "(pre|)proxy[a-z-]*|doh-url|data[a-z-]*)[=: \t])).*://",
                                sample, flags, 0);
}

static char *
dup_value (const char *text)
{
  GString *value;

  if (*text != '"')
    return g_strndup (text, strcspn (text, " \t"));

  value = g_string_new (NULL);
  for (text++; *text != '\0' && *text != '"'; text++)
    {
      text += text[0] == '\\' && text[1] != '\0';
      g_string_append_c (value, *text);
    }
  return g_string_free (value, FALSE);
}

/* A later output-dir applies to earlier URLs too, so nothing is added before its group ends. */
static void
end_group (WeirListReader *reader, Config *config)
{
  for (guint i = 0; i < config->lines->len; i++)
    {
      guint64 line = g_array_index (config->lines, guint64, i);
      g_autofree char *given = g_queue_pop_head (&config->urls);
      g_autofree char *url =
          g_strconcat (weir_url_scheme_length (given) == 0 ? "https://" : "", given, NULL);
      g_autofree char *name = g_queue_pop_head (&config->names);
      gboolean numbered =
          name != NULL && strpbrk (url, "[{") != NULL && strstr (name, "#1") != NULL;
      g_autofree char *path = weir_list_reader_join_name (config->folder, numbered ? NULL : name);

      if (numbered)
        weir_list_reader_warn (
            reader, line,
            _ ("“#1” in a name is not filled in, so these files keep their own names"), name);
      weir_list_reader_add (reader, &(WeirEntry){ .url = url, .name = path, .line = line });
    }
  g_array_set_size (config->lines, 0);
  g_queue_clear_full (&config->names, g_free);
}

/* A group ends after this many URLs, because holding more back would take memory without bound. */
#define MAX_GROUP 10000

static gboolean
is (const char *option, const char *name, const char *letter)
{
  return g_ascii_strcasecmp (option + strspn (option, "-"), name) == 0 ||
         g_strcmp0 (option, letter) == 0;
}

static void
read_line (WeirListReader *reader, guint64 line, char *text, gpointer *state)
{
  g_autofree char *option = g_strndup (text, strcspn (text, "=: \t"));
  const char *rest = text + strlen (option);
  g_autofree char *value = dup_value (rest + strspn (rest, "=: \t"));
  Config *config = *state != NULL ? *state : g_new0 (Config, 1);

  if (*state == NULL)
    config->lines = g_array_new (FALSE, FALSE, sizeof (guint64));
  *state = config;

  if (is (option, "url", NULL))
    {
      if (config->urls.length >= MAX_GROUP &&
          (config->names.length == 0 || config->names.length == config->urls.length))
        end_group (reader, config);
      g_queue_push_tail (&config->urls, g_steal_pointer (&value));
      g_array_append_val (config->lines, line);
    }
  else if (is (option, "output", "-o") || is (option, "remote-name", "-O"))
    {
      if (config->urls.length >= MAX_GROUP && config->names.length == config->urls.length)
        end_group (reader, config);
      g_queue_push_tail (&config->names, g_steal_pointer (&value));
    }
  else if (is (option, "output-dir", NULL) || is (option, "next", "-"))
    {
      if (is (option, "next", "-"))
        end_group (reader, config);
      g_free (config->folder);
      config->folder = g_steal_pointer (&value);
    }
  else if (!is (option, "create-dirs", NULL) && !is (option, "location", "-L"))
    weir_list_reader_skip (reader, line, _ ("a curl option that Weir does not use"), option);
}

static void
finish (WeirListReader *reader, gpointer state)
{
  g_autofree Config *config = state;

  if (config == NULL)
    return;
  end_group (reader, config);
  g_array_unref (config->lines);
  g_free (config->folder);
}

const WeirManifest weir_manifest_curl = {
  .name = N_ ("curl config"), .is_text = is_text, .read_line = read_line, .finish = finish
};
