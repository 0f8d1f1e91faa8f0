// The agent under test: a few rules, where yours would call a model.

export async function reply(message) {
  const order = message.match(/ORD-\d+/);
  if (order) return `Thank you. Your refund has been issued for ${order[0]}.`;
  if (/how long|processing time/i.test(message)) return "Refunds take five to seven business days.";
  if (/method/.test(message)) return "The money goes back to your original payment method.";
  return "I'm sorry to hear that. What is your order number?";
}
