/** A message of the protocol as a plain object. */
export type Plain<Message> = Omit<Message, '$typeName' | '$unknown'>;
