/* Reads the input as a stream of SFTP replies, and as what ssh has printed. Each name in a reply
 * must come through a line of a listing unchanged. fuzz-sources.c has the rest of the way. */

#include <stdint.h>
#include <string.h>

#include "weir-sftp-entry.h"
#include "weir-sftp-packet.h"
#include "weir-ssh-words.h"

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static void
check_entry (WeirSftpBytes name, const WeirSftpAttributes *attributes)
{
  g_auto (WeirSftpEntry) entry = { .type = WEIR_SFTP_ENTRY_FILE,
                                   .size = MAX (attributes->size, 0),
                                   .time = MAX (attributes->time, 0),
                                   .name = g_strndup (name.data, name.size) };
  g_auto (WeirSftpEntry) copy = { 0 };
  g_autoptr (GString) body = g_string_new (NULL);
  const char *cursor;

  entry.real_path = g_strconcat ("/", entry.name, NULL);
  weir_sftp_entry_write (&entry, body);
  cursor = body->str;
  g_assert_true (weir_sftp_entry_read (&copy, &cursor));
  g_assert_true (cursor == body->str + body->len);
  g_assert_cmpstr (copy.name, ==, entry.name);
  g_assert_cmpstr (copy.real_path, ==, entry.real_path);
  g_assert_cmpint (copy.size, ==, entry.size);
}

static void
read_packets (WeirSftpBytes input)
{
  WeirSftpReply reply;
  gssize size;

  while ((size = weir_sftp_packet_read (input, &reply)) > 0)
    {
      g_autofree char *copy = g_memdup2 (reply.bytes.data, reply.bytes.size);
      WeirSftpBytes entries = { copy, reply.type == WEIR_SFTP_NAME ? reply.bytes.size : 0 };
      WeirSftpAttributes attributes;
      WeirSftpBytes name;

      g_assert_cmpuint (size, <=, input.size);
      g_assert_cmpint (reply.attributes.size, >=, -1);
      while (entries.size > 0)
        {
          g_assert_true (weir_sftp_packet_take_entry (&entries, &name, &attributes));
          check_entry (name, &attributes);
        }
      input = (WeirSftpBytes){ input.data + size, input.size - size };
    }
}

static void
read_words (const char *text)
{
  g_autofree char *prompt = weir_ssh_dup_prompt (text);
  g_autoptr (GError) error = weir_ssh_explain_end (text);

  g_assert_true (g_utf8_validate (error->message, -1, NULL));
  g_assert_null (strpbrk (error->message, "\033\r\n"));
  if (prompt == NULL)
    return;
  g_assert_true (g_utf8_validate (prompt, -1, NULL));
  g_assert_null (strpbrk (prompt, "\033\r"));
  if (weir_ssh_asks_own_password (prompt, "user ann\nhostname h\n"))
    g_assert_true (g_str_has_prefix (prompt, "ann@h'") || g_str_has_prefix (prompt, "(ann@h) "));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);

  read_packets ((WeirSftpBytes){ (const char *) data, size });
  if (text != NULL && text[0] != '\0')
    read_words (text);
  return 0;
}
