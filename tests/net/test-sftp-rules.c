#include <string.h>

#include "weir-error.h"
#include "weir-sftp-packet.h"
#include "weir-ssh-words.h"

#define BYTES(literal)                                                                             \
  {                                                                                                \
    literal, sizeof (literal) - 1                                                                  \
  }
#define ID "\0\0\0\7"

#define NEW_KEY                                                                                    \
  "The authenticity of host 'h (192.0.2.1)' can't be established.\n"                               \
  "ED25519 key fingerprint is SHA256:a+b/c.\n"
#define QUESTION "Are you sure you want to continue connecting (yes/no/[fingerprint])?"

static void
test_packets (void)
{
  static const struct
  {
    WeirSftpBytes input;
    gssize size;
  } cases[] = {
    { BYTES (""), 0 },
    { BYTES ("\0\0\0\5\2\0\0\0"), 0 },
    { BYTES ("\0\0\0\5\2\0\0\0\3more"), 9 },
    { BYTES ("\0\0\0\0"), -1 },
    { BYTES ("Welcome"), -1 },
    { BYTES ("\0\0\0\5\3" ID), -1 },
    { BYTES ("\0\0\0\11e" ID "\0\0\0\2"), 13 },
    { BYTES ("\0\0\0\13g" ID "\0\0\0\2ab"), 15 },
    { BYTES ("\0\0\0\13g" ID "\0\0\0\3abc"), -1 },
    { BYTES ("\0\0\0\11h" ID "\377\377\377\377"), -1 },
    { BYTES ("\0\0\0\15i" ID "\200\0\0\0\377\377\377\377"), -1 },
    { BYTES ("\0\0\0\21i" ID "\0\0\0\1\177\0\0\0\0\0\0\0"), 21 },
    { BYTES ("\0\0\0\21i" ID "\0\0\0\1\200\0\0\0\0\0\0\0"), -1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      WeirSftpReply reply;

      g_test_message ("case %zu", i);
      g_assert_cmpint (weir_sftp_packet_read (cases[i].input, &reply), ==, cases[i].size);
    }
}

static void
test_read_past_4_gib (void)
{
  static const char expected[] = "\0\0\0\26\5" ID "\0\0\0\1h\0\0\0\1\0\0\0\2\0\0\0\3";
  g_autoptr (GString) output = g_string_new (NULL);
  WeirSftpRequest request = { WEIR_SFTP_READ, BYTES ("h"), ((gint64) 1 << 32) + 2, 3 };

  weir_sftp_packet_write (output, 7, &request);
  g_assert_cmpmem (output->str, output->len, expected, sizeof expected - 1);
}

static void
test_names (void)
{
  static const struct
  {
    const char *host;
    const char *user;
    gboolean is_safe;
  } cases[] = {
    { "My_alias-1.example", NULL, TRUE },
    { "::1", "ann@lab.example", TRUE },
    { "h", "LAB\\jörg", TRUE },
    { "-V", NULL, FALSE },
    { "h\n", NULL, FALSE },
    { "h", "-V", FALSE },
    { "h", "a b", FALSE },
    { "h", "$(id)", FALSE },
    { "h", "a;id", FALSE },
    { "h", "a'", FALSE },
    { "h", "a\\", FALSE },
    { "h", "a\n", FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (GStrv) command = weir_ssh_make_command (cases[i].host, 0, cases[i].user, NULL);

      g_test_message ("case %zu", i);
      g_assert_cmpint (command != NULL, ==, cases[i].is_safe);
      if (command != NULL)
        g_assert_cmpstr (command[g_strv_length (command) - 3], ==, "--");
    }
}

static void
test_prompts (void)
{
  static const struct
  {
    const char *terminal;
    WeirSshQuestion question;
    gboolean gets_password; /* The password of ann at h may be given at this prompt. */
  } cases[] = {
    { "\rann@h's password: ", WEIR_SSH_ASKS_PASSWORD, TRUE },
    { "\n\r(ann@h) Password: ", WEIR_SSH_ASKS_PASSWORD, TRUE },
    { "(ann@h) Password for ann@LAB:", WEIR_SSH_ASKS_PASSWORD, TRUE },
    { "ann@gate's password: ", WEIR_SSH_ASKS_PASSWORD },
    { "joann@h's password: ", WEIR_SSH_ASKS_PASSWORD },
    { "(ann@gate) ann@h's password: ", WEIR_SSH_ASKS_CODE },
    { "(ann@gate) \r\n(ann@h) Password: ", WEIR_SSH_ASKS_CODE },
    { "(ann@h) New password: ", WEIR_SSH_ASKS_CODE },
    { "(ann@h) Verification code: ", WEIR_SSH_ASKS_CODE },
    { "(ann@h) Enter passphrase for key 'k': ", WEIR_SSH_ASKS_CODE },
    { "(ann@h) " NEW_KEY QUESTION, WEIR_SSH_ASKS_CODE },
    { "Enter passphrase for key 'k': ", WEIR_SSH_ASKS_PASSPHRASE },
    { "\r" NEW_KEY QUESTION " ", WEIR_SSH_ASKS_NEW_KEY },
    { "The authenticity of host 'h' can't be established\n"
      "but keys of different type are already known for this host.\n" QUESTION,
      WEIR_SSH_ASKS_CHANGED_KEY },
    { "Warning: the RSA host key for 'h' differs from the key for the IP address\n" QUESTION,
      WEIR_SSH_ASKS_CHANGED_KEY },
  };
  g_autofree char *fingerprint = weir_ssh_dup_fingerprint (NEW_KEY QUESTION);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *prompt = weir_ssh_dup_prompt (cases[i].terminal);

      g_test_message ("%s", prompt);
      g_assert_cmpint (weir_ssh_classify_prompt (prompt), ==, cases[i].question);
      g_assert_cmpint (weir_ssh_asks_own_password (prompt, "host a\nuser ann\nhostname h\n"), ==,
                       cases[i].gets_password);
      g_assert_false (weir_ssh_asks_own_password (prompt, NULL));
    }
  g_assert_cmpstr (fingerprint, ==, "ED25519 SHA256:a+b/c");
  g_assert_null (weir_ssh_dup_prompt ("\n\r"));
  g_assert_null (weir_ssh_dup_prompt (NEW_KEY));
}

static void
test_ends (void)
{
  static const struct
  {
    const char *complaints;
    WeirError code;
    const char *words;
  } cases[] = {
    { "", WEIR_ERROR_TEMPORARY, "closed" },
    { "a\r\nclient_loop: Broken \033pipe\r\n", WEIR_ERROR_TEMPORARY, "client_loop: Broken \uFFFD" },
    { "ssh: Could not resolve hostname h: Name or service not known\r\n", WEIR_ERROR_NO_HOST,
      "h:" },
    { "ssh: Could not resolve hostname h: Temporary failure in name resolution\r\n",
      WEIR_ERROR_UNREACHABLE, "Temporary" },
    { "ssh: connect to host h port 22: Permission denied\r\n", WEIR_ERROR_UNREACHABLE, "port 22" },
    { "kex_exchange_identification: read: Connection reset\r\n", WEIR_ERROR_UNREACHABLE, "reset" },
    { "ann@gate: Permission denied (publickey).\r\nkex_exchange_identification: closed\r\n",
      WEIR_ERROR_LOGIN, "gate" },
    { "subsystem request failed on channel 0\r\n", WEIR_ERROR_FAILED, "subsystem" },
    { "Host key verification failed.\r\n", WEIR_ERROR_CERTIFICATE, "verification" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = weir_ssh_explain_end (cases[i].complaints);

      g_assert_error (error, WEIR_ERROR, (int) cases[i].code);
      g_assert_nonnull (strstr (error->message, cases[i].words));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sftp/packets", test_packets);
  g_test_add_func ("/sftp/read-past-4-gib", test_read_past_4_gib);
  g_test_add_func ("/sftp/names", test_names);
  g_test_add_func ("/sftp/prompts", test_prompts);
  g_test_add_func ("/sftp/ends", test_ends);
  return g_test_run ();
}
