from movierec.celery import app
from movierec.social.friends.agreement import update_agreement
from movierec.social.friends.services import expire_followers_lists


@app.task
def spread_taste_change(user_id: int) -> None:
    update_agreement(user_id=user_id)
    expire_followers_lists(user_id=user_id)
