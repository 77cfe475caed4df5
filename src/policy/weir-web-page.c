#include "weir-web-page.h"

#include <string.h>

#include "weir-html-input.h"
#include "weir-text.h"

#define MAX_GIST 160

/* A form says little besides its labels. */
#define MAX_FORM_TEXT 400

#define FLAGS (G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW)
#define START "^(?:\xef\xbb\xbf)?\\s*"

#define SIGN_IN_TITLE                                                                              \
  "(^|[-|:])\\s*(please )?(log|sign)[ -]?[io]n\\s*($|[-|:]|to )|\\b(login|sign[ -]?in)\\s*$"

/* Compiling takes far longer than matching. @pattern must be a literal. */
static GRegex *
compile (const char *pattern)
{
  static GMutex lock;
  static GHashTable *compiled;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (compiled == NULL)
    compiled = g_hash_table_new (NULL, NULL);
  if (!g_hash_table_contains (compiled, pattern))
    g_hash_table_insert (compiled, (gpointer) pattern, g_regex_new (pattern, FLAGS, 0, NULL));
  return g_hash_table_lookup (compiled, pattern);
}

static gboolean
matches (const char *pattern, const char *text)
{
  return g_regex_match (compile (pattern), text, 0, NULL);
}

/* Returns the pattern's last group in its first match, or NULL. */
static char *
dup_group (const char *pattern, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (compile (pattern), text, 0, &match))
    return NULL;
  return g_match_info_fetch (match, g_match_info_get_match_count (match) - 1);
}

static gboolean
starts_with_tag (const char *text)
{
  return text[strspn (text, "\xef\xbb\xbf \t\r\n\f")] == '<';
}

gboolean
weir_web_page_is_document (const char *text)
{
  return starts_with_tag (text) &&
         matches (START "(?><\\?xml[^>]*>\\s*|<!--.*?-->\\s*)*<(!doctype\\s+)?html\\b", text);
}

gboolean
weir_web_page_detect (const char *text)
{
  if (!starts_with_tag (text))
    return FALSE;

  /* XML data has comments and titles too, so after a declaration only the root counts. */
  if (matches (START "<\\?xml", text))
    return weir_web_page_is_document (text);
  return matches (START "<(!--|(!doctype\\s+)?(html|head|body|script|style|meta|link|title|form|"
                        "div|span|center|font|table|pre|h[1-6]|p|b|br|a|ul|iframe)[\\s/>])|<html",
                  text);
}

/* An Outline holds what a browser would show of a web page. */
typedef struct
{
  GString *title;   /* (owned) */
  GString *heading; /* (owned) The first heading, or the message of an XML error. */
  GString *words;   /* (owned) */
  GString *open;    /* (unowned) (nullable) The title or the heading, while it is being read. */
  gboolean has_form;
  gboolean has_password;
} Outline;

static void
outline_clear (Outline *outline)
{
  g_string_free (outline->title, TRUE);
  g_string_free (outline->heading, TRUE);
  g_string_free (outline->words, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outline, outline_clear)

static GString *
get_place (Outline *outline, const char *element)
{
  if (g_str_equal (element, "title"))
    return outline->title;
  return matches ("^(h[1-3]|message)$", element) ? outline->heading : NULL;
}

static void
add_words (GString *words, const char *text, gsize length)
{
  for (gsize i = 0; words != NULL && i < length; i++)
    if (!g_ascii_isspace (text[i]))
      g_string_append_c (words, text[i]);
    else if (words->len > 0 && words->str[words->len - 1] != ' ')
      g_string_append_c (words, ' ');
}

static void
on_text (WeirHtmlInput *input, const char *text, gsize length, gpointer data)
{
  Outline *outline = data;

  add_words (outline->words, text, length);
  add_words (outline->open, text, length);
}

static void
on_start (WeirHtmlInput *input, const char *element, gpointer data)
{
  Outline *outline = data;
  GString *place = get_place (outline, element);
  g_autofree char *type = weir_html_input_dup_attribute (input, "type");

  on_text (input, " ", 1, outline);
  if (place != NULL && place->len == 0)
    outline->open = place;
  outline->has_form |= g_str_equal (element, "form") || g_str_equal (element, "input");
  outline->has_password |= type != NULL && g_ascii_strcasecmp (type, "password") == 0;
}

static void
on_end (WeirHtmlInput *input, const char *element, gpointer data)
{
  Outline *outline = data;

  if (get_place (outline, element) != NULL)
    outline->open = NULL;
  on_text (input, " ", 1, outline);
}

static Outline
read_outline (const char *text)
{
  static const WeirHtmlFuncs funcs = { .start = on_start, .end = on_end, .text = on_text };
  Outline outline = { .title = g_string_new (NULL),
                      .heading = g_string_new (NULL),
                      .words = g_string_new (NULL) };

  weir_html_read (text, strlen (text), weir_read_budget_start (NULL), &funcs, &outline, NULL);
  return outline;
}

/* The sample may end in the middle of the JSON, so it is searched and not parsed. */
static char *
dup_json_message (const char *text)
{
  char *message = dup_group (
      START "[[{].*?\"(?:message|detail|error_description)\"\\s*:\\s*\"((?>[^\"\\\\]|\\\\.)+)",
      text);

  return message != NULL
             ? message
             : dup_group (START "[[{].*?\"error\"\\s*:\\s*\"((?>[^\"\\\\]|\\\\.)+)", text);
}

char *
weir_web_page_dup_gist (const char *text)
{
  g_autofree char *message = dup_json_message (text);
  g_auto (Outline) outline = read_outline (message != NULL ? message : text);
  GString *gist = outline.title->len > 0 ? outline.title : outline.heading;
  g_autofree char *line = NULL;

  if (gist->len == 0 && !weir_web_page_is_document (text))
    gist = outline.words;
  line = weir_text_printable (g_strchomp (gist->str));
  return line[0] != '\0' ? weir_text_shorten (line, MAX_GIST) : NULL;
}

gboolean
weir_web_page_is_sign_in (const char *text, const char *url)
{
  g_auto (Outline) outline = read_outline (text);
  g_autofree char *path = g_strndup (url, strcspn (url, "?#"));

  /* Many sign-in pages draw their form by script, and only say what they are. */
  if (matches ("/(log-?[io]n|sign[-_]?in|sso|saml2?|idp|oauth2?|authorize)(\\.[a-z]+)?([/;]|$)",
               path) &&
      (outline.has_form || matches ("\\b(log|sign) ?[io]n\\b", text)))
    return TRUE;
  return matches (SIGN_IN_TITLE, outline.title->str) ||
         (outline.has_password && outline.words->len < MAX_FORM_TEXT);
}

gboolean
weir_web_page_is_sign_in_form (const char *text)
{
  g_auto (Outline) outline = read_outline (text);

  return outline.has_password && (matches (SIGN_IN_TITLE, outline.title->str) ||
                                  matches (SIGN_IN_TITLE, outline.heading->str));
}

gboolean
weir_web_page_is_refusal (const char *text)
{
  g_autofree char *message = dup_json_message (text);
  g_autofree char *line = g_strstrip (g_strdup (message != NULL ? message : text));

  return strchr (line, '\n') == NULL &&
         matches ("\\b(session|token|link|login)( has| is)? (expired|timed out|invalid)|"
                  "\\b(invalid|expired) (session|token|api key)|\\b(log|sign) ?in again|"
                  "please (log|sign) ?in|not (logged|signed) in|(login|authentication) required|"
                  "too many requests|(rate limit|quota) exceeded|"
                  "^(error:? |\\d{3}:? )*(access denied|forbidden|unauthori[sz]ed|"
                  "(file )?not found|internal server error|service unavailable)\\W*$",
                  line);
}
