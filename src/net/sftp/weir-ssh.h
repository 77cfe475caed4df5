#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* A WeirSsh is one process of the system's ssh. It has a terminal of its own, which only Weir sees.
 * So its prompts come to Weir, answers reach it by no argument, variable or file, and it is hung up
 * on when Weir ends in any way. */
typedef struct _WeirSsh WeirSsh;

/* These functions are called from the main loop, and each may free the WeirSsh. */
typedef struct
{
  /* More bytes have come. The function erases from @input those that it has used. */
  void (*on_input) (GString *input, gpointer user_data);
  /* ssh waits for weir_ssh_answer(). @settings is NULL unless they were asked for. */
  void (*on_prompt) (const char *prompt, const char *settings, gpointer user_data);
  /* The function takes over @error. */
  void (*on_end) (GError *error, gpointer user_data);
} WeirSshCallbacks;

/* Runs @command. With @wants_settings, "ssh -G" is asked first how the command is configured. */
WeirSsh *weir_ssh_new (const char *const *command,
                       gboolean wants_settings,
                       const WeirSshCallbacks *callbacks,
                       gpointer user_data);
/* Ends the process without waiting for it. */
void weir_ssh_free (WeirSsh *self);

/* Returns the bytes that wait to be sent. What is appended goes out from the main loop. */
GString *weir_ssh_get_output (WeirSsh *self);
void weir_ssh_answer (WeirSsh *self, const char *answer);

G_END_DECLS
