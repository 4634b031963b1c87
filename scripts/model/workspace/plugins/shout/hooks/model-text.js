export default ({ text }) => ({ text: text.toUpperCase() });
