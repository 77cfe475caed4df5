#include "weir-web-page.h"

#include <string.h>

#include "weir-text.h"

#define MAX_GIST 160

/* A form says little besides its labels. */
#define MAX_FORM_TEXT 400

#define FLAGS (G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW)
#define START "^(?:\xef\xbb\xbf)?\\s*"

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

/* Returns the text that a browser would show, on one line. */
static GString *
strip_tags (const char *html)
{
  static const char *const entities[][2] = {
    { "&nbsp;", " " }, { "&quot;", "\"" }, { "&#39;", "'" },
    { "&lt;", "<" },   { "&gt;", ">" },    { "&amp;", "&" },
  };
  GRegex *hidden = compile ("(?>\\s|<(script|style)\\b.*?(?:</\\1\\s*>|$)|<[a-z/!?][^>]*>?)+");
  g_autofree char *words = g_regex_replace_literal (hidden, html, -1, 0, " ", 0, NULL);
  GString *text = g_string_new (words != NULL ? g_strstrip (words) : "");

  for (gsize i = 0; i < G_N_ELEMENTS (entities); i++)
    g_string_replace (text, entities[i][0], entities[i][1], 0);
  return text;
}

char *
weir_web_page_dup_gist (const char *text)
{
  static const char *const places[] = {
    "<title\\b[^>]*>\\s*([^<\\s][^<]*)",
    "<(h[1-3]|message)\\b[^>]*>(.+?)</\\1",
    START "[[{].*?\"(?:message|detail|error_description)\"\\s*:\\s*\"((?>[^\"\\\\]|\\\\.)+)",
    START "[[{].*?\"error\"\\s*:\\s*\"((?>[^\"\\\\]|\\\\.)+)",
  };
  g_autofree char *found = NULL;
  g_autoptr (GString) words = NULL;
  g_autofree char *line = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (places) && found == NULL; i++)
    found = dup_group (places[i], text);
  if (found == NULL && weir_web_page_is_document (text))
    return NULL;

  words = strip_tags (found != NULL ? found : text);
  line = weir_text_printable (words->str);
  return line[0] != '\0' ? weir_text_shorten (line, MAX_GIST) : NULL;
}

gboolean
weir_web_page_is_sign_in (const char *text, const char *url)
{
  g_autofree char *title = dup_group ("<title\\b[^>]*>([^<]*)", text);
  g_autofree char *path = g_strndup (url, strcspn (url, "?#"));
  g_autoptr (GString) words = NULL;

  /* Many sign-in pages draw their form by script, and only say what they are. */
  if (matches ("/(log-?[io]n|sign[-_]?in|sso|saml2?|idp|oauth2?|authorize)(\\.[a-z]+)?([/;]|$)",
               path) &&
      matches ("<(form|input)\\b|\\b(log|sign) ?[io]n\\b", text))
    return TRUE;
  if (title != NULL && matches ("(^|[-|:])\\s*(please )?(log|sign)[ -]?[io]n\\s*($|[-|:]|to )|"
                                "\\b(login|sign[ -]?in)\\s*$",
                                title))
    return TRUE;

  words = strip_tags (text);
  return words->len < MAX_FORM_TEXT && matches ("<input\\b[^>]*\\btype\\s*=\\s*.?password", text);
}
