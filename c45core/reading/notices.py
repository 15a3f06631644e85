# OLD module -> c45core.wording.Message
from c45core.wording import Message

Notice = Message
