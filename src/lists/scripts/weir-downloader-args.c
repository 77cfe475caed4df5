#include "config.h"

#include "weir-downloader-args.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-curl-session.h"
#include "weir-prose.h"

/* A Dialect lists the options of one downloader that take a value. The options are written between
 * spaces, with no dashes. */
typedef struct
{
  const char *program; /* (unowned) */
  const char *name;    /* (unowned) These options name the file. */
  const char *folder;  /* (unowned) These options name the folder. */
  const char *upload;  /* (unowned) These options send data. */
  const char *other;   /* (unowned) The values of these options could be mistaken for downloads. */
} Dialect;

static const Dialect dialects[] = {
  { "wget", " O output-document ", " P directory-prefix ",
    " post-data post-file body-data body-file ",
    " a A B D e i I l n o Q R t T U w X append-output base ca-certificate certificate execute "
    "header http-password http-user input-file limit-rate load-cookies output-file password "
    "private-key proxy-password proxy-user referer save-cookies timeout tries user user-agent "
    "wait " },
  { "curl", " o output ", " output-dir ",
    " d F T data data-ascii data-binary data-raw data-urlencode form form-string json upload-file ",
    " A b c C D e E H K m r u U w x X y Y z cacert cert config connect-timeout continue-at cookie "
    "cookie-jar doh-url dump-header header key limit-rate max-redirs max-time netrc-file "
    "oauth2-bearer preproxy proxy proxy-header proxy-user range referer request retry retry-delay "
    "socks5 "
    "time-cond user user-agent write-out " },
  { "aria2c", " o out ", " d dir ", "",
    " i j k l m s t U x all-proxy header http-passwd http-proxy http-user https-proxy input-file "
    "load-cookies referer user-agent " },
};

/* This dialect is for a function that the script defines, and for a "for" loop. */
static const Dialect unknown_dialect = {
  .program = "", .name = "", .folder = "", .upload = "", .other = " header proxy referer "
};

typedef struct
{
  const Dialect *dialect; /* (unowned) */
  GPtrArray *arguments;   /* (owned) The array does not own its WeirWords. */
  /* (owned) The array does not own its strings. A string is NULL where no file is named. */
  GPtrArray *names;
  GStrv loop_variables; /* (unowned) (nullable) */
  const char *folder;   /* (unowned) (nullable) */
  gboolean uploads;
  WeirCurlSession *session; /* (unowned) */
} Command;

static const Dialect *
find_dialect (const char *program)
{
  const char *slash = strrchr (program, '/');
  const char *name = slash != NULL ? slash + 1 : program + (program[0] == '$' || program[0] == '!');

  for (gsize i = 0; i < G_N_ELEMENTS (dialects); i++)
    {
      gsize length = strlen (dialects[i].program);

      if (g_ascii_strncasecmp (name, dialects[i].program, length) == 0 &&
          (name[length] == '\0' || g_str_equal (name + length, "2") ||
           g_str_equal (name + length, ".exe")))
        return &dialects[i];
    }
  return &unknown_dialect;
}

gboolean
weir_downloader_args_is_downloader (const char *program)
{
  return find_dialect (program) != &unknown_dialect;
}

/* Returns the member of @dialect that lists this option, or NULL if the option takes no value. */
static const char *
find_group (const Dialect *dialect, const char *option, int length)
{
  const char *groups[] = { dialect->name, dialect->folder, dialect->upload, dialect->other };
  g_autofree char *word = g_strdup_printf (" %.*s ", length, option);

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    if (strstr (groups[i], word) != NULL)
      return groups[i];
  return NULL;
}

/* Returns as much of a file's name as is known without running the script, or NULL. */
static const char *
usable_name (const char *text, gboolean variable)
{
  const char *slash = strrchr (text, '/');

  if (g_str_equal (text, "-") || g_str_has_prefix (text, "/dev/") || strstr (text, "#1") != NULL)
    return NULL;
  if (!variable)
    return text;
  return slash != NULL && strpbrk (slash, "$`)}") == NULL ? slash + 1 : NULL;
}

static gboolean
is_curl (const Command *command)
{
  return g_str_equal (command->dialect->program, "curl");
}

static void
apply_option (Command *command, const char *group, const char *option, const WeirWord *value)
{
  if (group == command->dialect->name)
    g_ptr_array_add (command->names, (gpointer) usable_name (value->text, value->variable));
  else if (group == command->dialect->folder)
    command->folder = value->variable ? NULL : value->text;
  else if (group == command->dialect->upload)
    command->uploads = TRUE;
  else if (is_curl (command) && (g_str_equal (option, "X") || g_str_equal (option, "request")))
    command->uploads |= !g_str_equal (value->text, "GET") && !g_str_equal (value->text, "HEAD");
  else if (is_curl (command))
    weir_curl_session_take (command->session, option, value);
}

/* Returns whether @next, which is nullable, was the option's value. */
static gboolean
read_option (Command *command, const WeirWord *word, const WeirWord *next)
{
  gboolean is_long = word->text[1] == '-';
  const char *option = word->text + (is_long ? 2 : 1);
  gsize length = is_long ? strcspn (option, "=") : 1;
  g_autofree char *name = NULL;
  const char *group;

  /* curl's -O lets one URL keep its own name. */
  for (; !is_long && *option != '\0' && find_group (command->dialect, option, 1) == NULL; option++)
    if (*option == 'O')
      g_ptr_array_add (command->names, NULL);
  if (*option == '\0' || (group = find_group (command->dialect, option, length)) == NULL)
    return FALSE;

  name = g_strndup (option, length);
  if (option[length] != '\0')
    apply_option (
        command, group, name,
        &(WeirWord){ .text = (char *) option + length + is_long, .variable = word->variable });
  else if (next != NULL)
    apply_option (command, group, name, next);
  return option[length] == '\0';
}

static void
read_words (Command *command, const WeirWord *words, guint n_words)
{
  for (guint i = 0; i < n_words; i++)
    {
      const WeirWord *word = &words[i];
      const WeirWord *next = i + 1 < n_words ? word + 1 : NULL;

      if (word->text[0] == '-')
        i += read_option (command, word, next);
      else if (!word->quoted && !word->variable && strpbrk (word->text, "<>") != NULL)
        {
          if (next != NULL && g_str_equal (word->text, ">") && is_curl (command))
            g_ptr_array_add (command->names, (gpointer) usable_name (next->text, next->variable));
          i++;
        }
      else
        g_ptr_array_add (command->arguments, (gpointer) word);
    }
}

void
weir_downloader_args_refuse_variable (WeirListReader *reader, guint64 line, const char *text)
{
  weir_list_reader_refuse (
      reader, line,
      _ ("the URL depends on a shell variable, and scripts are not run; write it out in full"),
      text);
}

/* Returns whether @text is just a loop's variable or a function's argument. */
static gboolean
stands_for_list (const Command *command, const char *text)
{
  const char *start = text + strspn (text, "${");
  g_autofree char *name = g_strndup (start, strcspn (start, "}"));

  if (start == text || strchr (start, '$') != NULL)
    return FALSE;
  return name[strspn (name, "0123456789@*")] == '\0' ||
         (command->loop_variables != NULL &&
          g_strv_contains ((const char *const *) command->loop_variables, name));
}

/* Returns whether a word that is not a URL would be one once its variables were filled in. */
static gboolean
hides_url (const Command *command, const WeirWord *word, gboolean has_urls)
{
  if (!word->variable || command->dialect == &unknown_dialect)
    return FALSE;
  return strchr (word->text, '/') != NULL || (!has_urls && !stands_for_list (command, word->text));
}

static void
add_url (Command *command, WeirListReader *reader, WeirEntry entry)
{
  g_autoptr (GString) url = g_string_new (NULL);

  /* Chromium escapes the brackets that curl would otherwise read as a series. */
  for (const char *p = entry.url; *p != '\0'; p++)
    if (!is_curl (command) || p[0] != '\\' || strspn (p + 1, "[]{}") == 0)
      g_string_append_c (url, *p);
  entry.url = url->str;
  weir_curl_session_give (command->session, reader, entry.line, entry.url);
  weir_list_reader_add (reader, &entry);
}

static void
add_arguments (Command *command, WeirListReader *reader, guint64 line)
{
  gboolean has_urls = FALSE;
  guint n_urls = 0;

  for (guint i = 0; i < command->arguments->len; i++)
    has_urls |= weir_prose_starts_with_url (((WeirWord *) command->arguments->pdata[i])->text);

  for (guint i = 0; i < command->arguments->len; i++)
    {
      const WeirWord *word = command->arguments->pdata[i];
      gboolean is_url = weir_prose_starts_with_url (word->text);
      g_autofree char *name = weir_list_reader_join_name (
          command->folder, n_urls < command->names->len ? command->names->pdata[n_urls] : NULL);

      if (is_url ? word->variable : hides_url (command, word, has_urls))
        weir_downloader_args_refuse_variable (reader, line, word->text);
      else if (is_url && command->uploads)
        weir_list_reader_refuse (reader, line, _ ("the command sends data, which Weir does not do"),
                                 word->text);
      else if (is_url)
        add_url (command, reader, (WeirEntry){ .url = word->text, .name = name, .line = line });
      else if (command->dialect != &unknown_dialect && weir_prose_is_schemeless (word->text))
        weir_list_reader_refuse (reader, line, _ ("the URL has no scheme; put https:// in front"),
                                 word->text);
      n_urls += is_url;
    }
}

void
weir_downloader_args_read (WeirListReader *reader,
                           guint64 line,
                           const WeirWord *words,
                           guint n_words,
                           GStrv loop_variables)
{
  g_autoptr (GPtrArray) arguments = g_ptr_array_new ();
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_auto (WeirCurlSession) session = { 0 };
  Command command = { .dialect = find_dialect (words[0].text),
                      .session = &session,
                      .arguments = arguments,
                      .names = names,
                      .loop_variables = loop_variables };

  /* The lines of a shell array start with a URL, and not with a program. */
  guint first = weir_prose_starts_with_url (words[0].text) ? 0 : 1;

  if (first == 0)
    command.dialect = &unknown_dialect;
  read_words (&command, words + first, n_words - first);
  add_arguments (&command, reader, line);
}
