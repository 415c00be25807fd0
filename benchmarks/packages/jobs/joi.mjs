import Joi from "joi";

export default async () => {
  const schema = Joi.object({ mail: Joi.string().email(), site: Joi.string().uri(), cups: Joi.number().max(3), lid: Joi.binary() });
  return schema.validate({ mail: "a@thé.example", site: "no", cups: "4", lid: "x" }, { abortEarly: false }).error.message;
};
