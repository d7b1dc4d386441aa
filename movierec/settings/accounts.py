"""Settings for accounts: sign-up, sign-in and e-mail."""

ACCOUNTS_APPS: list[str] = []
ACCOUNTS_MIDDLEWARE: list[str] = []

AUTH_USER_MODEL = "users.User"
LOGIN_URL = "/accounts/login/"
