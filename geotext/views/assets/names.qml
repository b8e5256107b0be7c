<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
{%- macro options(values) %}
<Option type="Map">{% for name, value in values.items() %}<Option name="{{ name }}" type="QString" value="{{ value }}"/>{% endfor %}</Option>
{%- endmacro %}
{%- macro defined(tag, property, expression) %}
<{{ tag }}><Option type="Map"><Option name="properties" type="Map"><Option name="{{ property }}" type="Map">
<Option name="active" type="bool" value="true"/><Option name="expression" type="QString" value="{{ expression }}"/><Option name="type" type="int" value="3"/>
</Option></Option><Option name="type" type="QString" value="collection"/></Option></{{ tag }}>
{%- endmacro %}
<qgis version="3.22" styleCategories="Symbology|Labeling" labelsEnabled="{{ 1 if shape == 'point' else 0 }}">
<renderer-v2 type="singleSymbol"><symbols>
{%- if shape == "point" %}
<symbol name="0" type="marker"><layer class="SimpleMarker">
{{ options({"name": "circle", "color": "34,48,58,255", "outline_style": "no", "size": "1.2"}) }}
{{ defined("data_defined_properties", "enabled", "shape_source = 'point'") }}
</layer></symbol>
{%- elif shape == "exclusive" %}
<symbol name="0" type="fill"><layer class="SimpleFill">
{{ options({"color": "119,170,221,150", "outline_color": "255,255,255,255", "outline_width": "0.3"}) }}
{{ defined("data_defined_properties", "fillColor", fill) }}
</layer></symbol>
{%- else %}
<symbol name="0" type="fill"><layer class="SimpleFill">
{{ options({"style": "b_diagonal" if shape == "band" else "no", "color": "125,133,139,255", "outline_color": "34,48,58,110", "outline_width": "0.2", "outline_style": "solid" if shape == "core" else "dash"}) }}
</layer></symbol>
{%- endif %}
</symbols></renderer-v2>
{%- if shape == "point" %}
<labeling type="simple"><settings>
<text-style fieldName="term" fontSize="8" fontWeight="63" textColor="34,48,58,255"><text-buffer bufferDraw="1" bufferSize="0.7" bufferColor="255,255,255,255"/></text-style>
<text-format autoWrapLength="14"/>
<placement placement="0" dist="0.5"/>
{{ defined("dd_properties", "Priority", "min(10, 1.5 * ln(1 + coalesce(footprint_authors, 0)))") }}
</settings></labeling>
{%- endif %}
</qgis>
